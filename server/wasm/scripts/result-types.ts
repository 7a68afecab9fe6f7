// Writes the types of the results from their published schema: `result-types.ts [FILE]`.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, type JSONSchema } from 'json-schema-to-typescript';

const here = join(import.meta.dirname, '..');
const text = readFileSync(join(here, '../../docs/schemas/results.schema.json'), 'utf8');
const { definitions } = JSON.parse(text, simplified) as Required<JSONSchema>;
const all = { oneOf: Object.keys(definitions).map((name) => ({ $ref: `#/definitions/${name}` })), definitions };
const types = await compile(all, 'All', {
  additionalProperties: false,
  bannerComment: '// Made from docs/schemas/results.schema.json by `npm run result-types --workspace server/wasm`.',
  style: { printWidth: 120, singleQuote: true, bracketSpacing: true, trailingComma: 'all' },
});
writeFileSync(process.argv[2] ?? join(here, 'js', 'results.ts'), types.replace(/export type All =[^;]*;\n/, ''));

/** Rust leaves out an optional property that has no value, and a described reference needs no type of its own. */
function simplified(key: string, value: JSONSchema | null): unknown {
  if (key === 'properties' || typeof value?.properties !== 'object') return value;
  for (const [name, property] of Object.entries(value.properties)) {
    const isOptional = !Array.isArray(value.required) || !value.required.includes(name);
    if (isOptional && Array.isArray(property.type)) property.type = property.type.filter((type) => type !== 'null');
    const reference = property.allOf?.[0]?.$ref;
    if (reference)
      value.properties[name] = { description: property.description ?? '', tsType: reference.replace(/.*\//, '') };
  }
  return value;
}
