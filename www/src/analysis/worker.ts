// The analyser runs here, as a hard question can take seconds.
import { SelectorError } from 'message-selector';
import { draw } from '../check/draw';
import { infer } from '../check/infer';
import { judge } from '../check/judge';
import { readMessages } from '../messages/read';
import { forThePage } from '../model/advice';
import { toSelector } from '../model/compile';
import { translateAll } from '../translate/translate';
import type { Answer, Question } from './protocol';

function* answers(question: Question): Generator<Answer> {
  const { selectors: sources } = question;
  const { samples } = readMessages(question.messages);
  if (question.task === 'translate') return yield { kind: 'translations', ...translateAll(sources, question, samples) };
  const selectors = new Map(sources.map((source) => [source.label, toSelector(source)]));
  if (question.task === 'infer') return yield { kind: 'schemas', schemas: infer(selectors, samples, question.parts) };
  yield { kind: 'verdicts', ...judge(selectors, question.schemas, samples) };
  yield { kind: 'drawings', ...draw(sources, question.schemas) };
}

addEventListener('message', ({ data }: MessageEvent<Question>) => {
  try {
    for (const answer of answers(data)) postMessage(answer);
  } catch (error) {
    const { message } = error instanceof SelectorError ? error.toJSON() : (error as Error);
    postMessage({ kind: 'failure', message: forThePage(message) } satisfies Answer);
  }
});
