// The annotations that decide whether Spring makes a bean, and starts it.
import { spelling } from '../../input/syntax-node.js';
import { oneLine } from '../../problem.js';
import { known, unknown } from '../../project/value.js';
import { shorten } from '../../shared/shorten.js';
import type { Annotation } from './java-annotations.js';
import { type Case, isSo } from './listeners.js';

const DEEPEST_COMPOSITION = 8;

export function allows(annotation: Annotation, inCase: Case, depth = 0): boolean {
  const { name, node, scope } = annotation;
  if (name === 'Profile') return inCase.settings.isActive(annotation.texts('value'), inCase.scenario);
  if (name === 'Lazy')
    return annotation.texts('value')[0] === 'false' || isSo(inCase, `something uses the lazy bean ${scope.name}`);
  const keys = name === 'ConditionalOnProperty' ? [...annotation.texts('name'), ...annotation.texts('value')] : [];
  if (keys.length > 0) return keys.every((key) => hasProperty(annotation, key, inCase));
  if (name.startsWith('Conditional')) {
    const text = oneLine(spelling(scope.file.source, node));
    return isSo(inCase, `${shorten(text)} holds`, text);
  }
  return depth > DEEPEST_COMPOSITION || annotation.composedOf().every((one) => allows(one, inCase, depth + 1));
}

function hasProperty(annotation: Annotation, key: string, { settings, scenario }: Case): boolean {
  const { node, scope } = annotation;
  const origin = { source: scope.file.source, start: node.start, end: node.end };
  const [prefix = '', wanted] = [annotation.texts('prefix')[0], annotation.texts('havingValue')[0]];
  const param = prefix === '' || prefix.endsWith('.') ? prefix + key : `${prefix}.${key}`;
  const given = settings.get(param, scenario);
  const hole = { id: `placeholder ${param}`, scope: settings.module, label: param, param };
  const value = given === undefined || /[$@]/.test(given) ? unknown(hole, origin) : known(given.toLowerCase(), origin);
  const is = (text: string) => scenario.areEqual(value, known(text, origin));
  // A property that is in no file may still be set at deployment, or not at all.
  if (value.kind === 'unknown' && is('')) return annotation.texts('matchIfMissing')[0] === 'true';
  return wanted ? is(wanted.toLowerCase()) : !is('false');
}
