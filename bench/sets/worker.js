// The selectors of `million`, in a Worker. It answers with the size of the package's WebAssembly memories.
import { SelectorSet } from 'message-selector';

const memories = [];
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parts) {
    super(...parts);
    memories.push(this.exports.memory);
  }
};

const set = new SelectorSet();

export default {
  fetch(request) {
    const size = Number(new URL(request.url).searchParams.get('size'));
    for (let key = set.size; key < size; key++) set.set(key, `tenant = 'tenant-${key}' AND total > ${key % 1000}`);
    if (set.first({ tenant: `tenant-${size - 1}`, total: 1000 }) !== size - 1)
      throw new Error('the last did not match');
    return Response.json(memories.reduce((bytes, { buffer }) => bytes + buffer.byteLength, 0));
  },
};
