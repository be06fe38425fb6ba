"""The real SDKs, against a loopback server."""

import json
import socket
import time

import pytest
from conftest import KEY
from loopback import Fault, Say

import debate
from debate.presets import library
from debate.settings import Settings
from providers.reading import schema_of
from referee.decision import Decision
from teams.talk import Remarks
from transcripts.events import Call, Usage
from transcripts.summary import summarise

BOTH = pytest.mark.parametrize("model", ["openai:test", "anthropic:test"])


def first(*replies):
    queue = iter(replies)
    return lambda asked: next(queue, None)


@BOTH
@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (Fault(401, f"Incorrect API key provided: {KEY}"), "_API_KEY"),
        (Fault(404, "model: test"), "does not know the model 'test'"),
        (Fault(400, "Model Not Exist"), "does not know the model 'test'"),
        (Fault(402), "out of credit"),
        (Fault(400, f"bad header {KEY} \x1b[2J"), "refused the request (HTTP 400: bad header [key])"),
        (Fault(429), "rate-limited"),
        (Fault(429, headers={"retry-after": "3600"}), "asked for a wait of 3600 s"),
        (Fault(529, "Overloaded"), "server error"),
        (Say("Half a", "cut"), "was cut"),
        (Say("No.", "refusal"), "refused"),
        (Say("On and on", "length"), "token cap"),
        (Say(""), "empty"),
    ],
)
def test_a_lasting_fault_fails_the_debate_with_its_cause_and_can_be_resumed(stage, server, model, reply, words):
    server.instead = lambda asked: reply
    record = stage(model=model, deliberation="none")
    summary = summarise(record)
    assert (summary.status, summary.speeches, summary.winner) == ("failed", 0, None)
    assert words in summary.reason
    assert len(server.asked) <= 5
    assert KEY not in library().find(record.id).read_text()
    server.instead = lambda asked: None
    assert debate.resume(record.id).status == "finished"


@BOTH
def test_passing_faults_are_retried_and_a_cut_stream_is_counted_but_never_used(stage, server, model):
    server.instead = first(Fault(429, headers={"retry-after": "0"}), Fault(500), Say("Half a speech", "cut"))
    record = stage(model=model, deliberation="none")
    assert summarise(record).status == "finished"
    assert [call.stop for call in record.all(Call)[:2]] == ["cut", "end"]
    assert "Half a speech" not in record.speeches[0].text


@BOTH
def test_a_server_that_is_down_is_named_without_its_password(stage, monkeypatch, model):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unheard.getsockname()[1]}"
        monkeypatch.setenv(f"{model.partition(':')[0].upper()}_BASE_URL", f"http://me:hunter2@{address}")
        reason = summarise(stage(model=model)).reason
    assert f"Could not connect to {model} at http://{address}" in reason


@BOTH
def test_a_slow_server_times_out_and_retries_have_a_deadline(stage, server, home, model):
    (home / "settings.toml").write_text(f"retry_seconds = 0\n[endpoints.{model.partition(':')[0]}]\ntimeout = 0.2\n")
    server.instead = lambda asked: time.sleep(3)
    assert "timed out after 0.2 s" in summarise(stage(model=model, deliberation="none")).reason
    assert len(server.asked) == 1


@BOTH
def test_cached_tokens_are_counted_inside_the_input(stage, server, model):
    call = stage(model=model, deliberation="none").all(Call)[0]
    read = len(server.asked[0].prompt) // 4
    assert call.usage == Usage(input=read, output=len(server.asked[0].reply) // 4, cached=read // 2)


def test_cached_tokens_cost_less():
    price = Settings().catalogue().card("anthropic:claude-sonnet-5-5").price
    assert price.of(Usage(input=10**6)) == pytest.approx(2)
    assert price.of(Usage(input=10**6, cached=10**6)) < 0.5


def test_anthropic_gets_a_schema_and_a_cache_mark_where_the_shared_part_ends(stage, server):
    stage(model="anthropic:test")
    asked = server.steps("vote")[-1]
    *_, last_speech, task = asked.body["messages"][0]["content"]
    assert last_speech["text"].startswith('<speech id="S3"')
    assert last_speech["cache_control"] == {"type": "ephemeral"}
    assert "cache_control" not in task
    assert asked.body["output_config"]["format"]["schema"]["required"] == ["reason", "draft"]
    assert "temperature" not in asked.body


@pytest.mark.parametrize("shape", [Remarks, Decision])
def test_schemas_meet_openais_strict_mode(shape):
    schema = schema_of(shape)
    assert '"default"' not in json.dumps(schema)
    for node in (schema, *schema["$defs"].values()):
        assert node["additionalProperties"] is False
        assert node["required"] == list(node["properties"])


def test_a_server_with_an_older_dialect_is_followed_down_to_plain_text(stage, server):
    def instead(asked):
        for name in ("max_completion_tokens", "stream_options", "response_format"):
            if name in asked.body:
                return Fault(400, f"Unsupported parameter: {name}")
        reply = server.answer(asked)
        reply = reply if isinstance(reply, str) else f"Here it is:\n```json\n{json.dumps(reply)}\n```"
        return Say(f"<think>A private {{thought}}.</think>\n{reply}", usage=False)

    server.instead = instead
    record = stage()
    assert summarise(record).winner == "pro"
    assert not any("thought" in call.text for call in record.all(Call))
    assert all(call.usage.estimated for call in record.all(Call))
    assert "fits this schema" in server.steps("decision")[0].prompt


def test_a_named_endpoint_never_gets_openais_key(stage, server, home):
    (home / "settings.toml").write_text(f'[endpoints.lab]\nbase_url = "{server.url}/v1"\n')
    assert summarise(stage(model="lab:org/model:8b")).status == "finished"
    assert {(asked.model, asked.headers["authorization"]) for asked in server.asked} == {
        ("org/model:8b", "Bearer none")
    }


def test_deepseek_is_asked_for_a_json_object(stage, server, monkeypatch):
    monkeypatch.setenv("DEEPSEEK_BASE_URL", server.url)
    monkeypatch.setenv("DEEPSEEK_API_KEY", "sk-deepseek-key")
    stage(model="deepseek:deepseek-flash")
    body = server.steps("vote")[0].body
    assert (body["response_format"], "max_tokens" in body) == ({"type": "json_object"}, True)


def test_a_standard_debate_fits_ollamas_default_context(stage, server, monkeypatch):
    monkeypatch.setenv("OLLAMA_BASE_URL", f"{server.url}/v1")
    summary = summarise(stage(model="ollama:qwen3", format="standard"))
    assert (summary.winner, summary.room_messages) == ("pro", 24)


def test_when_the_server_says_that_the_prompt_is_too_long_it_is_shortened(stage, server):
    too_long = Fault(400, "This model's maximum context length is exceeded")
    server.instead = lambda asked: too_long if len(asked.prompt) > 14_000 else None
    record = stage(format="standard", deliberation="none")
    assert summarise(record).winner == "pro"
    assert any("shortened" in notice for notice in record.notices)


def test_the_model_is_the_settings_choice_else_one_whose_key_is_set_else_local(cli, home, monkeypatch):
    def chosen():
        return json.loads(cli("run", "Cats beat dogs", "--dry-run", "--json").stdout)["models"]

    assert chosen() == ["local:HuggingFaceTB/SmolLM2-1.7B-Instruct"]
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert chosen() == ["openai:gpt-6.1-terra"]
    (home / "settings.toml").write_text('model = "ollama:qwen3"')
    assert chosen() == ["ollama:qwen3"]
