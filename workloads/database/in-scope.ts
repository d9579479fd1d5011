import { IN_SCOPE } from './indicators/scope.ts';

/** A table of the candidates within the scope in $1 to $3, with their places. */
export const LISTED = `(
  SELECT candidate, name, phone, city, county, high_school AS "highSchool"
  FROM candidates JOIN places ON places.id = place AND ${IN_SCOPE}
) listed`;
