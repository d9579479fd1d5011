import { stringify } from 'yaml';
import { z } from 'zod';
import { definition } from './definition.ts';
import { reference } from './reference.ts';
import { spec } from './season.ts';

function valuesSchema(): object {
  const ignored = z.unknown().optional().describe('Ignored, so that a whole season serves as a values file.');
  const test = z.strictObject({ image: z.string(), imagePullSecrets: z.array(z.string()) });
  const values = z
    .strictObject({ spec, test, apiVersion: ignored, kind: ignored, metadata: ignored, global: z.unknown() })
    .partial();
  return z.toJSONSchema(values, { target: 'draft-7', io: 'input' });
}

/** Every file that is made from the schema, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  const yaml = stringify(definition(), { aliasDuplicateObjects: false, lineWidth: 120, version: '1.1' });
  const crd = `# Generated from crds/ by \`npm run generate\`.\n${yaml}`;
  return {
    'crds/enrollmentseasons.yaml': crd,
    // A template, because Helm never upgrades what is in a chart's crds/ folder.
    'charts/zhiyuan-operator/templates/crd.yaml': crd,
    'charts/zhiyuan-season/values.schema.json': `${JSON.stringify(valuesSchema(), null, 2)}\n`,
    'docs/resource.md': reference(),
  };
}
