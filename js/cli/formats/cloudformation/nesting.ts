// Finds the templates of nested stacks, where they lie beside their parents.
import { dirname, isAbsolute, join, resolve } from 'node:path';
import type { Source } from '../../input/source.js';
import { at, entriesOf, type Mapping, textOf } from '../../shared/tree.js';
import type { Parsed } from '../sorted.js';

/** By the type of a nested stack, where it may name its template. The CDK leaves the local path in its metadata. */
export const TEMPLATE_KEYS = new Map([
  [
    'AWS::CloudFormation::Stack',
    [
      ['Properties', 'TemplateURL'],
      ['Metadata', 'aws:asset:path'],
    ],
  ],
  ['AWS::Serverless::Application', [['Properties', 'Location']]],
]);

/** Undefined for a URL. */
export function localPath(from: Source, location: string | undefined): string | undefined {
  if (!location || location.includes('://')) return undefined;
  return isAbsolute(location) ? location : join(dirname(from.name), location);
}

export function childTemplates(templates: readonly Parsed<Mapping>[]): (source: Source) => boolean {
  const children = new Set<string>();
  for (const { source, root } of templates) {
    for (const { value } of entriesOf(at(root, 'Resources')).values()) {
      for (const keys of TEMPLATE_KEYS.get(textOf(at(value, 'Type')) ?? '') ?? []) {
        const path = localPath(source, textOf(at(value, ...keys)));
        if (path !== undefined) children.add(resolve(path));
      }
    }
  }
  return ({ name }) => children.has(resolve(name));
}
