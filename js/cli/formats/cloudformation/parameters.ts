// The value of a template's parameter.
import type { Scenario } from '../../project/cases.js';
import {
  itemsOf,
  known,
  listOf,
  member,
  type Origin,
  placeOf,
  stringOf,
  unknown,
  type Value,
  withOldBoolean,
} from '../../project/value.js';

interface Use {
  readonly name: string;
  readonly declaration: Value | undefined;
  readonly origin: Origin;
  readonly deployment: string;
}

/** `given` comes from the parent stack or from `--param`. */
export function parameterValue(use: Use, given: Value | undefined, scenario: Scenario): Value {
  const { name, declaration, origin, deployment } = use;
  const type = stringOf(member(declaration, 'Type')) ?? 'String';
  const allowed = member(declaration, 'AllowedValues');
  // The default of such a parameter is only the place where its value is kept.
  const isLookedUp = type.startsWith('AWS::SSM::Parameter::Value');
  const fallback = isLookedUp ? undefined : member(declaration, 'Default');
  if (!given && fallback) {
    scenario.defaults.push({ name, value: itemsOf(fallback).map(stringOf).join(), place: placeOf(fallback.origin) });
  }
  const value = given ?? fallback;
  const isList = /List/.test(type);
  if (!value) {
    const domain =
      allowed && !isList && !isLookedUp
        ? itemsOf(allowed).flatMap((one) => stringOf(withOldBoolean(one)) ?? [])
        : undefined;
    return unknown({ id: `parameter ${name}`, scope: deployment, label: `!Ref ${name}`, param: name, domain }, origin);
  }

  const text = stringOf(withOldBoolean(value));
  if (text === undefined) return value;
  const scalar = (one: string) => ({ ...known(one, origin), isNumeric: /Number/.test(type) });
  return isList
    ? listOf(
        text.split(',').map((item) => scalar(item.trim())),
        origin,
      )
    : scalar(text);
}
