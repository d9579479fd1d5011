/** A row of a CSV file or of a sheet. */
export interface Row {
  /** Only in a workbook of several sheets. */
  sheet?: string;
  /** As the spreadsheet numbers it. */
  row: number;
  cells: string[];
  isDelimited?: boolean;
}

export const MAX_COLUMNS = 256;
export const MEGABYTE = 1_000_000;

/** Drops padding, invisible characters, and the `="001"` and `'001` that guard leading zeros. */
export function tidy(cell: string): string {
  const visible = cell.replace(/\p{Cf}/gu, '').replace(/[\s\p{Cc}]+/gu, ' ');
  return visible.trim().replace(/^="(.*)"$|^['’](\w+)$/, '$1$2');
}

/** Full-width forms as their plain ones, in upper case and without spaces. */
export function compact(text: string): string {
  return text.normalize('NFKC').replace(/\s/g, '').toUpperCase();
}

export function columnLetter(index: number): string {
  const last = String.fromCharCode(65 + (index % 26));
  return index < 26 ? last : columnLetter(Math.floor(index / 26) - 1) + last;
}
