// scripts/bundle.js writes one of these for each compiled module, in the way that each runtime can load it.
declare module '#*.wasm' {
  export default function load(): WebAssembly.Module;
}

// Likewise, since Jest's jsdom hides the global ones.
declare module '#codecs' {
  export type Decoder = InstanceType<typeof globalThis.TextDecoder>;
  export type Encoder = InstanceType<typeof globalThis.TextEncoder>;
  export default function codecs(): Pick<typeof globalThis, 'TextDecoder' | 'TextEncoder'>;
}
