"""Load a Hugging Face encoder into PyTorch, and export it to ONNX."""

import copy
import json
import logging
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers

from profiler import ProfilerError
from profiler_encoder.runtime import Encoder, tokenizer_from


class Pooled(torch.nn.Module):  # type: ignore[misc, unused-ignore]
    """From token ids to the mean of the last layer's vectors."""

    def __init__(self, name: str, tokens: int) -> None:
        super().__init__()
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # It would list the pretraining head's weights as unused.
        if not sys.stderr.isatty():
            transformers.logging.disable_progress_bar()
        try:
            loaded = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.body = transformers.AutoModel.from_pretrained(name, trust_remote_code=False, dtype=torch.float32)
            described = json.loads(loaded.backend_tokenizer.to_str())
        except (OSError, ValueError, AttributeError) as error:
            raise ProfilerError(
                f"The encoder '{name}' could not be downloaded or opened ({str(error).splitlines()[0].rstrip('.')}). "
                "Check its name and the network, or give a folder that holds it with --set encoder=FOLDER."
            ) from None
        finally:
            transformers.logging.set_verbosity(verbosity)
        config = self.body.config
        if config.is_encoder_decoder:
            raise ProfilerError(f"'{name}' has a decoder too. Give an encoder, such as a BERT or a RoBERTa.")
        self.width, self.padding = int(config.hidden_size), int(loaded.pad_token_id or 0)
        most = max(4, min(tokens, getattr(config, "max_position_embeddings", tokens + 2) - 2))
        truncation = {"direction": "Right", "max_length": most, "strategy": "LongestFirst", "stride": 0}
        self.described = json.dumps(described | {"padding": None, "truncation": truncation})
        self.tokenizer = tokenizer_from(self.described)

    def forward(self, ids: Any, mask: Any = None) -> Any:
        """A row for each row of ids. Without a mask, none is padded."""
        vectors = self.body(input_ids=ids, attention_mask=mask)[0].float()
        return vectors.mean(1) if mask is None else (vectors * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

    def exported(self, quantise: bool) -> Encoder:
        """The same function for ONNX Runtime, with 8-bit weights if asked."""
        if sum(each.numel() for each in self.parameters()) * 4 >= 2**31:
            raise ProfilerError("The encoder is over ONNX's limit of 2 GB. Use a smaller one.")
        model = copy.deepcopy(self).cpu().eval()
        model.body.set_attn_implementation("eager")
        example = torch.tensor([self.tokenizer.encode("An example, to trace the model with.").ids] * 2)
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            path, axes = Path(folder, "encoder.onnx"), {"ids": {0: "texts", 1: "tokens"}}
            torch.onnx.export(model, (example,), path, input_names=["ids"], dynamic_axes=axes, dynamo=False)
            return Encoder(_quantised(path) if quantise else path.read_bytes(), self.described, self.width)


def _quantised(path: Path) -> bytes:
    """Scales are for blocks of one token's values. One for a whole tensor would make answers depend on the batch."""
    # The quantisers log to the root logger, which would give itself a handler that repeats all our messages.
    logging.root.addHandler(quiet := logging.NullHandler())
    try:
        from onnxruntime.quantization import matmul_nbits_quantizer as blocks
        from onnxruntime.quantization import quantize_dynamic

        quantize_dynamic(path, small := path.with_name("small.onnx"), op_types_to_quantize=["Gather"])
        settings = blocks.DefaultWeightOnlyQuantConfig(block_size=128, is_symmetric=True, accuracy_level=4, bits=8)
        quantiser = blocks.MatMulNBitsQuantizer(str(small), algo_config=settings)
        quantiser.process()
        return quantiser.model.model.SerializeToString()
    finally:
        logging.root.removeHandler(quiet)
