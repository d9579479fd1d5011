import { signal } from '@preact/signals';

const current = (): string[] => location.hash.split('/').slice(1);

/** The parts of `#/batch/main/print`. */
export const route = signal(current());

addEventListener('hashchange', () => (route.value = current()));
