"""A stand-in for the command vllm serve, with the options and routes of its manual. Real transformers generates."""

import argparse
import http.server
import json

import torch
import transformers

parser = argparse.ArgumentParser()
parser.add_argument("command", choices=["serve"])
parser.add_argument("model")
for option, default in (("--host", "0.0.0.0"), ("--port", 8000), ("--gpu-memory-utilization", 0.9)):
    parser.add_argument(option, default=default, type=type(default))
OPTIONS = parser.parse_args()
if OPTIONS.gpu_memory_utilization > 0.85:  # a desktop has the rest
    raise SystemExit("ValueError: Free memory on device on startup is less than desired GPU memory utilization")
MODEL = transformers.AutoModelForCausalLM.from_pretrained(OPTIONS.model, dtype="auto")
TOKENIZER = transformers.AutoTokenizer.from_pretrained(OPTIONS.model)


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self, answer=b""):
        self.send_response(200 if self.path in ("/health", "/v1/completions") else 404)
        self.end_headers()
        self.wfile.write(answer)

    def do_POST(self):
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        tokens = MODEL.generate(torch.tensor([asked["prompt"]]), max_new_tokens=asked["max_tokens"], do_sample=False)
        self.do_GET(json.dumps({"choices": [{"text": TOKENIZER.decode(tokens[0, len(asked["prompt"]) :])}]}).encode())


http.server.HTTPServer((OPTIONS.host, OPTIONS.port), Handler).serve_forever()
