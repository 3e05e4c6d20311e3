import { computed } from '@preact/signals';
import { useEffect, useState } from 'preact/hooks';
import { entries, isValid, readSchemas, schemas, validEntries } from '../model/store';
import { Analyst } from './analyst';
import type { Answer, Question } from './protocol';

const PAUSE_MS = 200;

const analyst = new Analyst();

export const selectorsToAsk = computed(() =>
  validEntries.value.map(({ label, syntax, source }) => ({ label, syntax, source })),
);

/** The names of those that are left out for an error. */
export const brokenLabels = computed(() => entries.value.filter((entry) => !isValid(entry)).map(({ label }) => label));

/** Undefined while one has an error. */
export const schemasToAsk = computed(() =>
  Object.values(readSchemas).some(({ value }) => value.problems.length > 0) ? undefined : schemas.value,
);

/** The latest answer of each kind. One to an earlier question stays on show, faded, so that the page does not jump. */
export type Answers = { [Kind in Answer['kind']]?: Extract<Answer, { kind: Kind }> & { to: Question } };

function withAnswer(answers: Answers, to: Question, answer: Answer): Answers {
  const kept = Object.entries(answers).filter(
    ([kind, earlier]) => earlier.to === to || (kind !== 'failure' && answer.kind !== 'failure'),
  );
  return { ...Object.fromEntries(kept), [answer.kind]: { ...answer, to } };
}

export function useAnswers(current: Question | undefined): Answers {
  const [answers, setAnswers] = useState<Answers>({});
  useEffect(() => {
    if (!current) return;
    const ask = () => analyst.ask(current, (answer) => setAnswers((known) => withAnswer(known, current, answer)));
    const timer = setTimeout(ask, Object.keys(answers).length > 0 ? PAUSE_MS : 0);
    return () => {
      clearTimeout(timer);
      analyst.abandon();
    };
  }, [current]);
  return current ? answers : {};
}
