import { type Diagnostic, locate, type Span, underline } from './diagnostic.js';
import { printable } from './words.js';

type Code = 'syntax' | 'type' | 'limit' | 'policy' | 'pattern' | 'binding' | 'schema' | 'memory' | 'untranslatable';

/**
 * Thrown for a bad selector, policy, pattern, binding or schema, when `message` shows the place with a caret; and with the code
 * 'memory' for a call that was refused, and so changed nothing, because the memory has run out.
 */
export class SelectorError extends Error implements Diagnostic {
  declare code: Code;
  declare span?: Span;
  declare line?: number;
  declare column?: number;
  /** What to write instead. */
  declare help?: string;
  /** An edit of the source that mends it, where there is one clear edit. */
  declare readonly fix?: { readonly span: Span; readonly text: string };
  /** For a schema: the keys and positions that lead to the fault. */
  declare readonly path?: readonly string[];
  readonly #summary: string;

  /** @internal */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass inherits this method
    return super[Symbol.hasInstance](value) || (this === SelectorError && value instanceof OutOfMemory);
  }

  /** @internal */
  constructor(diagnostic: Diagnostic, source = '', path?: string[]) {
    const { message, ...fields } = locate([diagnostic], source)[0] as Diagnostic;
    const { code, span, line, column, help } = fields;
    const subject = ['policy', 'pattern', 'binding', 'schema'].includes(code) ? code : 'selector';
    const lines = [
      `${code === 'untranslatable' ? code : 'invalid'} ${subject}${span ? ` at ${line}:${column}` : ''}: ${printable(message)}`,
    ];
    // The text that a live schema is read from has markers in it, which nobody wrote.
    if (path && source.includes('{"$unwritten":')) lines.push(`  at ${printable(['schema', ...path].join('.'))}`);
    else if (span) lines.push(underline(source, span));
    if (help) lines.push(`help: ${printable(help)}`);
    super(lines.join('\n'));
    Object.assign(this, fields, path && { path });
    this.#summary = message;
  }

  /** The diagnostic for a program to read: its `message` is the one sentence, without the caret. */
  toJSON(): Diagnostic {
    const { code, span, line, column, help, fix } = this;
    return {
      code,
      message: this.#summary,
      ...(span && { span, line, column }),
      ...(help && { help }),
      ...(fix && { fix }),
    };
  }
}

SelectorError.prototype.name = 'SelectorError';

/**
 * The `SelectorError` of code 'memory'. It descends from `RangeError`, since programs catch it as that too.
 * @internal
 */
export class OutOfMemory extends RangeError {
  readonly code = 'memory';

  constructor(options?: ErrorOptions) {
    super('message-selector has run out of WebAssembly memory', options);
  }

  toJSON(): Diagnostic {
    return { code: this.code, message: this.message };
  }
}

/**
 * Whether `action` found the memory that it needed.
 * @internal
 */
export function fits(action: () => void): boolean {
  try {
    action();
    return true;
  } catch (error) {
    if (error instanceof OutOfMemory) return false;
    throw error;
  }
}
