/** What `train` writes for one model, by the path of its graph. */
export function filesOfModel(graph: string) {
  const stem = graph.replace(/\.onnx$/i, '');
  return { graph, checkpoint: `${stem}.safetensors`, validation: `${stem}.validation.json` };
}
