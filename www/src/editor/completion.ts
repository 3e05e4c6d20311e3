// Completes keywords, and the names, paths and values of the sample messages.
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { factsOf, type Syntax } from '../model/syntaxes';
import { jsonOptions, pubSubOptions, type SamplePlaces, sqlOptions, topicOptions } from './options';

/** Completion looks no further back than this, which keeps its patterns cheap. */
const LOOK_BACK = 400;
const WORD = /(?:[\p{L}\p{N}_$.]|\[\*\])*$/u;
const SQL_QUOTED = /'(?:[^']|'')*(')?|"(?:[^"]|"")*(")?/g;
const JSON_QUOTED = /"(?:[^"\\]|\\.)*(")?/g;

/** Where the quoted text that is still open at the end of `text` starts. */
function openQuote(text: string, quoted: RegExp): number | undefined {
  const last = [...text.matchAll(quoted)].at(-1);
  return last && last[1] === undefined && last[2] === undefined ? last.index : undefined;
}

export function complete(context: CompletionContext, syntax: Syntax, places: SamplePlaces): CompletionResult | null {
  const { state, pos, explicit } = context;
  const { language } = factsOf(syntax);
  if (language === 'topic') return explicit || pos > 0 ? { from: 0, options: topicOptions(places) } : null;

  const text = state.sliceDoc(0, pos);
  const quoteAt = openQuote(text, language === 'sql' ? SQL_QUOTED : JSON_QUOTED);
  const from = quoteAt ?? pos - (WORD.exec(text.slice(-LOOK_BACK))?.[0].length ?? 0);
  if (!explicit && (from === pos || /\d/.test(text[from] ?? ''))) return null;
  const quote = quoteAt === undefined ? undefined : text[quoteAt];
  const before = text.slice(language === 'json' ? 0 : Math.max(from - LOOK_BACK, 0), from);
  const options = { json: jsonOptions, sql: sqlOptions, pubsub: pubSubOptions }[language](
    { before, quote, syntax },
    places,
  );
  if (quote === undefined || state.sliceDoc(pos, pos + 1) !== quote) return { from, options };

  // The editor has already typed the closing quote, and each option brings its own.
  const apply: Completion['apply'] = (view, { label }, start, end) =>
    view.dispatch({
      changes: { from: start, to: end + 1, insert: label },
      selection: { anchor: start + label.length },
      userEvent: 'input.complete',
    });
  return { from, options: options.map((option) => ({ ...option, apply })) };
}
