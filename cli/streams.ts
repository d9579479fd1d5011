import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';

/** A FILE argument: a path, or `-` for standard input. */
export function openInput(file: string): Readable {
  return file === '-' ? process.stdin : createReadStream(file);
}
