import { OutOfMemory, SelectorError } from '../errors/error.js';
import { type Failure, revive, toDiagnostic } from './crossing.js';
import { type Bindings, type MakeGlue, start } from './start.js';

/** WebAssembly memory never shrinks, so an instance that a call has grown past this is left to the collector. */
const LARGEST_KEPT = 32 << 20;

const isFailure = (thrown: unknown): thrown is Failure =>
  typeof thrown === 'object' && thrown !== null && Object.hasOwn(thrown, 'problem');

/**
 * An instance that keeps nothing between calls. Rust cannot unwind here, so a call that runs out of memory or stack
 * leaves it unsound. It is then thrown away, with all that the call had taken, and the next call starts another.
 */
export class Workshop<Glue extends Bindings> {
  #instance: ReturnType<typeof start<Glue>> | undefined;
  #module: WebAssembly.Module | undefined;

  constructor(
    private readonly loadModule: () => WebAssembly.Module,
    private readonly makeGlue: MakeGlue<Glue>,
  ) {}

  get module(): WebAssembly.Module {
    this.#module ??= this.loadModule();
    return this.#module;
  }

  #start(): ReturnType<typeof start<Glue>> {
    const instance = start(this.module, this.makeGlue);
    instance.glue.grow_by_shares();
    return instance;
  }

  /** `action` must run no code of a user's. */
  call<Result>(action: (glue: Glue, memory: WebAssembly.Memory) => Result): Result {
    this.#instance ??= this.#start();
    const { glue, exports } = this.#instance;
    try {
      return action(glue, exports.memory);
    } catch (thrown) {
      if (isFailure(thrown)) {
        throw new SelectorError(toDiagnostic(thrown.problem), revive(thrown.source), thrown.path?.map(revive));
      }
      this.#instance = undefined;
      throw explainCrash(thrown as Error, glue);
    } finally {
      if (exports.memory.buffer.byteLength > LARGEST_KEPT) this.#instance = undefined;
    }
  }
}

function explainCrash(cause: Error, glue: Bindings): Error {
  if (cause.name === 'RuntimeError' && glue.has_run_out()) return new OutOfMemory({ cause });
  // The depth limit fits any usual stack, but the caller may already have used most of theirs.
  if (/call stack|recursion/i.test(cause.message)) {
    const message = 'nested too deeply for the stack that is left';
    return new SelectorError({ code: 'limit', message, help: 'flatten it, or compile it from a shallower call' });
  }
  return new Error(`message-selector has met a fault of its own; please report it: ${cause.message}`, { cause });
}
