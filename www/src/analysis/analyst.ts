import type { Answer, Question } from './protocol';

/** Puts questions to a worker. A new question abandons one that is still being answered. */
export class Analyst {
  #worker: Worker | undefined;
  #isBusy = false;

  ask(question: Question, onAnswer: (answer: Answer) => void): void {
    this.abandon();
    this.#worker ??= new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
    this.#isBusy = true;
    this.#worker.onmessage = ({ data }: MessageEvent<Answer>) => {
      this.#isBusy = data.kind === 'verdicts';
      onAnswer(data);
    };
    this.#worker.onerror = ({ message }) => {
      this.abandon();
      onAnswer({ kind: 'failure', message: message || 'its worker could not be loaded' });
    };
    this.#worker.postMessage(question);
  }

  /** WebAssembly cannot be interrupted, so a busy worker is ended. An idle one is kept warm. */
  abandon(): void {
    if (!this.#isBusy) return;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
  }
}
