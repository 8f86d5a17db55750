# The models that have a short name. `files` pins each download to its SHA-256.
# `languages` lists what a model understands; without it, a model is taken to know them all.
minilm:
  repository: Xenova/all-MiniLM-L6-v2
  revision: 751bff37182d3f1213fa05d7196b954e230abad9
  files:
    tokenizer.json: da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0
    onnx/model_quantized.onnx: afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1
  languages: [en]
