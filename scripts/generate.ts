import { writeFile } from 'node:fs/promises';
import { generatedFiles } from '../crds/generated.ts';
import { apiFiles } from './api/generated.ts';

for (const [path, text] of Object.entries({ ...generatedFiles(), ...apiFiles() })) {
  await writeFile(new URL(`../${path}`, import.meta.url), text);
}
