"""Widgets for naming models, which several pages need."""

import streamlit as st

from debate.settings import load_settings
from providers.catalogue import USUAL_MODELS

HELP = "Pick one, or type PROVIDER:MODEL, such as ollama:qwen3. `local` is the built-in model, which needs no key."


def _known(*more: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, (*more, load_settings().model, "local", *USUAL_MODELS.values()))))


def model(label: str, value: str | None, key: str, placeholder: str = "Same as the debate") -> str | None:
    options = _known(value)
    return st.selectbox(
        label, options, 0 if value else None, key=key, placeholder=placeholder, accept_new_options=True, help=HELP
    )


def models(label: str, values: list[str], key: str) -> list[str]:
    return st.multiselect(label, _known(*values), values, key=key, accept_new_options=True, help=HELP)
