"""Writes the PyTorch fixtures, each with its own sample input and output in its metadata."""
import json

import onnx
import torch
from torch import nn


class Plain(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Flatten(), nn.Linear(12, 8), nn.ReLU(), nn.Linear(8, 8, bias=False),
                                    nn.Tanh(), nn.Linear(8, 2), nn.Sigmoid())

    def forward(self, x):
        return (2 * self.layers((x - 0.5) / 3) + 1).clamp(1.5, 2.1)


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.lstm, self.head = nn.LSTM(4, 5, batch_first=True), nn.Linear(5, 2)

    def forward(self, x):
        return self.head(self.lstm(x)[0][:, -1])


def export(name, model, batch, **options):
    path, sample = f"{name}.onnx", torch.randn(3, 3, 4)
    torch.onnx.export(model.eval(), (sample[:batch],), path, input_names=["x"], dynamo=False, **options)
    file = onnx.load(path)
    onnx.helper.set_model_props(file, {"input": json.dumps(sample.flatten().tolist()),
                                       "output": json.dumps(model(sample).flatten().tolist())})
    onnx.save(file, path)


def export_by_default(name, model):
    """Leaves every option as it is, which puts the larger weights in NAME.onnx.data."""
    path, sample = f"{name}.onnx", torch.randn(3, 3, 4)
    torch.onnx.export(model.eval(), (sample[:1],), path)
    file = onnx.load(path, load_external_data=False)
    onnx.helper.set_model_props(file, {"input": json.dumps(sample.flatten().tolist()),
                                       "output": json.dumps(model(sample).flatten().tolist())})
    for node in file.graph.node:
        del node.metadata_props[:]  # stack traces, which hold local paths
    onnx.save(file, path)


torch.manual_seed(1)
export("plain", Plain(), 2, dynamic_axes={"x": {0: "batch"}})
export("plain-one-row", Plain(), 1)
export("recurrent", Recurrent(), 1)
export_by_default("default", Plain())
