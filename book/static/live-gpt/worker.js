// Runs the exported model, away from the page's own thread.
import * as ort from "./ort.wasm.bundle.min.mjs";

ort.env.wasm.numThreads = 1; // more would need headers that GitHub Pages does not send
const session = ort.InferenceSession.create(new URL("model.onnx", import.meta.url).href);

// The logits of the last position, and its row of attention weights from each head in turn.
async function predict(ids) {
  const input = new ort.Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]);
  const { logits, attention } = await (await session).run({ ids: input });
  const [, layers, heads, length] = attention.dims;
  const lastRow = (_, head) => {
    const end = (head + 1) * length * length;
    return [...attention.data.subarray(end - length, end)];
  };
  return {
    logits: [...logits.data.subarray(-logits.dims[2])],
    attention: Array.from({ length: layers * heads }, lastRow),
  };
}

let queue = Promise.resolve(); // one at a time, so that answers come in the order of the questions
onmessage = ({ data: ids }) => {
  queue = queue.then(() => predict(ids)).then(postMessage, reportError);
};
