"""Ollama itself, with the smallest real model."""

import json
import os
import shutil
import socket
import subprocess

import pytest

from hustings.bot.engine.ports import Finish, Prompt, PromptTooLong, Usage

pytestmark = pytest.mark.skipif(not shutil.which("ollama"), reason="Ollama is not installed")
DEFAULT_CONTEXT = 256  # for its usual 4,096, which would take a minute to fill


@pytest.fixture
def ollama_url(tmp_path, tiny_model):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    own = {"HOME": str(tmp_path), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "PATH": os.environ["PATH"]}
    own["OLLAMA_CONTEXT_LENGTH"] = str(DEFAULT_CONTEXT)
    (tmp_path / "Modelfile").write_text(f"FROM {tiny_model}\nPARAMETER num_thread 1\nPARAMETER temperature 0\n")
    with subprocess.Popen(["ollama", "serve"], env=own, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as server:
        try:
            assert any(b"Listening on" in line for line in server.stderr)
            subprocess.run(["ollama", "create", "tiny"], env=own, cwd=tmp_path, check=True, capture_output=True)
            yield f"http://{address}"
        finally:
            server.terminate()
            server.communicate()


async def test_it_reads_a_long_prompt_whole_or_refuses_it(ollama_url, models):
    models.at(ollama_url)
    model, usage, pieces = await models.get("openai:tiny"), Usage(), []
    schema = {"type": "object", "properties": {"score": {"enum": [1, 2]}}, "required": ["score"]}
    prompt = Prompt("Score it in JSON.", (), "cats and dogs " * 100, 40, schema, reasoning_tokens=0)
    assert await model.stream(prompt, usage, pieces.append) is Finish.DONE
    assert json.loads("".join(pieces))["score"] in (1, 2)
    assert (usage.input_tokens > DEFAULT_CONTEXT, usage.estimated) == (True, False)

    beyond_the_model = await models.call("openai:tiny", "cats and dogs " * 3000)
    assert (type(beyond_the_model.outcome), beyond_the_model.text) == (PromptTooLong, "")
