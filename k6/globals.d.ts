// k6 has these, but @types/k6 leaves them to the DOM's types.
declare const crypto: { randomUUID(): string };
declare const console: { log(message: string): void };
