// How CloudFormation's functions are written.
import { membersOf, type Value } from '../../project/value.js';

export interface Call {
  /** Without `Fn::`, as in the short tag. */
  readonly name: string;
  readonly argument: Value;
}

const isMacro = (key: string) => key === 'Fn::Transform' || key.startsWith('Fn::ForEach');

export function callOf(value: Value | undefined): Call | undefined {
  const [only, other] = membersOf(value);
  if (!only || other || isMacro(only[0])) return undefined;
  const [key, argument] = only;
  // A policy may have a key named Ref, but then its value is a list, or a map that is no function.
  const isRef = key === 'Ref' && argument.kind !== 'list' && (argument.kind !== 'map' || callOf(argument));
  return isRef || key.startsWith('Fn::') ? { name: key.replace('Fn::', ''), argument } : undefined;
}

/** The key of a loop or a macro that was not expanded, and so may add anything to the map. */
export const macroIn = (value: Value | undefined) => [...membersOf(value).keys()].find(isMacro);
