// Colouring only: the library judges the text. These work line by line, so JSON Lines and half-typed text suit them.
import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from '@codemirror/language';
import { tags } from '@lezer/highlight';
import type { Syntax } from '../model/syntaxes';

const KEYWORD = /^(and|between|escape|in|is|like|not|or)$/i;
/** These are keywords only where a name could not stand, which what follows them tells well enough. */
const WHERE_KEYWORDS: [RegExp, RegExp][] = [
  [/^(any|every)$/i, /^\s+\S+\s+in\b/i],
  [/^(lower|upper|length)$/i, /^\s*\(/],
  [/^(timestamp|ilike)$/i, /^\s*'/],
  [/^(satisfies|end)$/i, /^(?!\s*([-+*/<>=![]|(is|in|like|between)\b))/i],
];
const CONSTANT = /^(true|false|null)$/i;

const CLOSERS: Record<string, RegExp> = {
  "'": /'/,
  '‘': /['’]/,
  '’': /['’]/,
  '‚': /['‘’]/,
  '"': /"/,
  '“': /["”]/,
  '„': /["“”]/,
};

/** Reads on to the closing quote, which may be on a later line. */
function quoted(stream: StringStream, state: { opener: string }): string {
  const style = /["“„]/.test(state.opener) ? 'propertyName' : 'string';
  while (state.opener && !stream.eol()) {
    if (CLOSERS[state.opener]?.test(stream.next() ?? '')) state.opener = '';
  }
  return style;
}

const sqlLanguage = (keywords: typeof WHERE_KEYWORDS) =>
  StreamLanguage.define({
    startState: () => ({ opener: '' }),
    token(stream, state) {
      if (state.opener) return quoted(stream, state);
      if (stream.match(/^(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[+-]?\d+)?)[ldf]?/i)) return 'number';
      if (stream.match(/^[\p{L}_$][\p{L}\p{M}\p{N}_$.]*/u)) {
        const word = stream.current();
        const isKeyword =
          KEYWORD.test(word) || keywords.some(([name, next]) => name.test(word) && stream.match(next, false));
        return isKeyword ? 'keyword' : CONSTANT.test(word) ? 'atom' : 'propertyName';
      }
      const char = stream.next() ?? '';
      if (!CLOSERS[char]) return /[-+*/%<>=!]/.test(char) ? 'operator' : null;
      state.opener = char;
      return quoted(stream, state);
    },
    languageData: { closeBrackets: { brackets: ['(', "'", '"'] } },
  });

export const jsonLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^"([^"\\]|\\.)*"?/)) return stream.match(/^\s*:/, false) ? 'propertyName' : 'string';
    if (stream.match(/^-?(\d[\d.eE+-]*|Infinity|NaN)/)) return 'number';
    if (stream.match(/^(true|false|null)\b/)) return 'atom';
    if (stream.match(/^\/\/.*/)) return 'comment';
    stream.next();
    return null;
  },
  languageData: { closeBrackets: { brackets: ['[', '{', '"'] } },
});

const pubSubLanguage = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^"([^"\\]|\\.)*"?/)) return 'string';
    if (stream.match(/^\w[\w-]*/))
      return /^(AND|OR|NOT|hasPrefix)$/.test(stream.current()) ? 'keyword' : 'propertyName';
    return /[-=!:]/.test(stream.next() ?? '') ? 'operator' : null;
  },
  languageData: { closeBrackets: { brackets: ['(', '"'] } },
});

/** A wildcard is one only as a whole word. */
const topicLanguage = (separator: string, wildcards: string[]) =>
  StreamLanguage.define({
    token(stream) {
      if (stream.eat(separator)) return 'comment';
      stream.eatWhile((char) => char !== separator);
      return wildcards.includes(stream.current()) ? 'keyword' : 'string';
    },
    languageData: { closeBrackets: { brackets: [] } },
  });

const LANGUAGES: Partial<Record<Syntax, StreamLanguage<unknown>>> = {
  jms: sqlLanguage([]),
  where: sqlLanguage(WHERE_KEYWORDS),
  pubsub: pubSubLanguage,
  'amqp-topic': topicLanguage('.', ['*', '#']),
  'mqtt-topic': topicLanguage('/', ['+', '#']),
  'nats-topic': topicLanguage('.', ['*', '>']),
};

export const languageOf = (syntax: Syntax) => LANGUAGES[syntax] ?? jsonLanguage;

export const colouring = syntaxHighlighting(
  HighlightStyle.define([
    { tag: [tags.keyword, tags.operator], class: 'token-keyword' },
    { tag: tags.propertyName, class: 'token-name' },
    { tag: tags.string, class: 'token-string' },
    { tag: [tags.number, tags.atom], class: 'token-constant' },
    { tag: tags.comment, class: 'token-comment' },
  ]),
);
