import { stringify } from 'yaml';
import { definition } from './definition.ts';
import { reference } from './reference.ts';

/** Every file that is made from the schema, by its path in the repository. */
export function generatedFiles(): Record<string, string> {
  const yaml = stringify(definition(), { aliasDuplicateObjects: false, lineWidth: 120, version: '1.1' });
  const crd = `# Generated from crds/ by \`npm run generate\`.\n${yaml}`;
  return {
    'crds/enrollmentseasons.yaml': crd,
    // A template, because Helm never upgrades what is in a chart's crds/ folder.
    'charts/zhiyuan-operator/templates/crd.yaml': crd,
    'docs/resource.md': reference(),
  };
}
