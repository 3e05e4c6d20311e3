import { batch } from '@preact/signals';
import { complain, offerUndo } from '../model/notice';
import { writeSchema } from '../model/schema';
import {
  chosenSchema,
  generation,
  messages,
  messagesText,
  readSchemas,
  schemasInUse,
  schemaTexts,
  shownSchema,
  showsSchemas,
} from '../model/store';
import type { Part } from '../model/syntaxes';
import { TextPanel } from '../panels/text-panel';
import { Segments } from '../ui/choice';
import { Analyst } from './analyst';
import { selectorsToAsk } from './use-answers';

const analyst = new Analyst();

const PARTS = { headers: 'Headers', events: 'Events' };

export function inferSchemas(parts: Part[]): void {
  const asked = generation.value;
  analyst.ask({ task: 'infer', parts, selectors: selectorsToAsk.value, messages: messagesText.value }, (answer) => {
    if (answer.kind === 'failure') complain(`No schema could be inferred: ${answer.message}.`);
    if (answer.kind !== 'schemas' || asked !== generation.value) return;
    const before = parts.map((part) => schemaTexts[part].value);
    const write = (texts: string[]) =>
      batch(() => {
        for (const [at, part] of parts.entries()) schemaTexts[part].value = texts[at] ?? '';
      });
    write(parts.map((part) => writeSchema(answer.schemas[part] ?? {})));
    const from = messages.value.samples.length > 0 ? 'the selectors and the messages' : 'the selectors';
    offerUndo(`Inferred from ${from}. Add the values that they lack before you trust a proof.`, () => write(before));
  });
}

function choose(part: Part): void {
  chosenSchema.value = part;
  // The radio buttons that were used have gone with their panel.
  requestAnimationFrame(() => document.querySelector<HTMLElement>('.text:not([hidden]) .segments :checked')?.focus());
}

function SchemaPanel({ part }: { part: Part }) {
  const isOnlyOfHeaders = schemasInUse.value.every((used) => used === 'headers');
  const choice = <Segments label="Schema of" value={shownSchema.value} options={PARTS} onChange={choose} />;
  return (
    <TextPanel
      title={part === 'headers' ? 'Schema' : 'Event schema'}
      summary={isOnlyOfHeaders ? 'the valid messages' : choice}
      whenEmpty={`A JSON Schema of the ${part}. Without one, anything is valid.`}
      text={schemaTexts[part]}
      wraps
      isHidden={!showsSchemas.value || shownSchema.value !== part}
      problems={readSchemas[part].value.problems}
    >
      <button type="button" class="small" onClick={() => inferSchemas([part])}>
        Infer
      </button>
    </TextPanel>
  );
}

export function SchemaPanels() {
  return (
    <>
      <SchemaPanel part="headers" />
      <SchemaPanel part="events" />
    </>
  );
}
