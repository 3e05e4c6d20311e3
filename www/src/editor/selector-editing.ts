// How the editor of a selector behaves in each syntax.
import {
  acceptCompletion,
  autocompletion,
  moveCompletionSelection,
  selectedCompletionIndex,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { places } from '../model/store';
import type { Syntax } from '../model/syntaxes';
import { complete } from './completion';
import { languageOf } from './languages';

const PLACEHOLDERS: Record<Syntax, string> = {
  jms: "Empty selects everything. Try region = 'EU'",
  where: "Empty selects everything. Try customer.tier = 'gold'",
  sns: '{ "region": ["EU"] }',
  'sns-body': '{ "customer": { "tier": ["gold"] } }',
  eventbridge: '{ "detail": { "state": ["failed"] } }',
  pubsub: 'Empty selects everything. Try attributes.region = "EU"',
  amqp: '{ "x-match": "all", "region": "EU" }',
  'amqp-topic': 'orders.*.paid',
  'mqtt-topic': 'plant/+/temperature',
  'nats-topic': 'orders.>',
};

function acceptFirst(view: EditorView): boolean {
  if (selectedCompletionIndex(view.state) === null) moveCompletionSelection(true)(view);
  return acceptCompletion(view);
}

export function selectorEditing(syntax: Syntax, onApply: () => void): Extension {
  const apply = () => {
    onApply();
    return true;
  };
  return [
    languageOf(syntax),
    // Nothing is chosen at first, so Enter after a whole word starts a new line.
    autocompletion({
      override: [(context) => complete(context, syntax, (part) => places[part].peek())],
      icons: false,
      selectOnOpen: false,
    }),
    Prec.high(
      keymap.of([
        { key: 'Tab', run: acceptFirst },
        { key: 'Mod-Enter', run: apply },
      ]),
    ),
    placeholder(PLACEHOLDERS[syntax]),
    EditorView.lineWrapping,
  ];
}
