// Starts an instance of a compiled module, with bindings of its own.
import codecs from '#codecs';

export interface Bindings {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  install_panic_hook(): void;
  grow_by_shares(): void;
  has_run_out(): boolean;
}

export type MakeGlue<Glue> = (given: ReturnType<typeof codecs>) => Glue;

export function start<Glue extends Bindings>(module: WebAssembly.Module, makeGlue: MakeGlue<Glue>) {
  const glue = makeGlue(codecs());
  const exports = glue.initSync({ module }) as ReturnType<Glue['initSync']>;
  glue.install_panic_hook();
  return { glue, exports };
}
