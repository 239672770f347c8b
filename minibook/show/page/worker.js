// Runs the exported model, away from the page's own thread.

// The browser refuses a file that does not have the given hash.
async function download([address, integrity]) {
  const response = await fetch(address, { integrity, referrerPolicy: "no-referrer" });
  if (!response.ok) throw new Error(`${address}: status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function load(files) {
  const [script, wasm, model] = await Promise.all([files.script, files.wasm, files.model].map(download));
  const ort = await import(URL.createObjectURL(new Blob([script], { type: "text/javascript" })));
  ort.env.wasm.numThreads = 1; // more would need headers that static hosts do not send
  ort.env.wasm.wasmBinary = wasm;
  return { ort, session: await ort.InferenceSession.create(model) };
}

// The logits of the last position, and its row of attention weights from each head in turn.
async function predict({ ort, session }, ids) {
  const input = new ort.Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]);
  const { logits, attention } = await session.run({ ids: input });
  const [, layers, heads, rows, length] = attention.dims; // a mix gives only its last row
  const lastRow = (_, head) => {
    const end = (head + 1) * rows * length;
    return [...attention.data.subarray(end - length, end)];
  };
  return {
    logits: [...logits.data.subarray(-logits.dims[2])],
    attention: Array.from({ length: layers * heads }, lastRow),
  };
}

// The first message names the files. The others are ids, and are answered in their order.
onmessage = ({ data: files }) => {
  const loaded = load(files);
  let queue = loaded;
  onmessage = ({ data: ids }) => {
    queue = queue.then(async () => predict(await loaded, ids)).then(postMessage, reportError);
  };
};
