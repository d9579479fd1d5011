import type { Scope } from '../office/indicators/api.ts';

/** Candidates with their places, within the scope in $1 to $3. */
export const IN_SCOPE = `(
  SELECT candidate, name, phone, city, county, high_school AS "highSchool" FROM candidates JOIN places ON id = place
  WHERE ($1::text IS NULL OR city = $1) AND ($2::text IS NULL OR county = $2) AND ($3::text IS NULL OR high_school = $3)
) listed`;

export const scopeValues = ({ city, county, highSchool }: Scope): unknown[] => [city, county, highSchool];
