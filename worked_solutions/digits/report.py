"""A study as figures, JSON, terminal text and a folder of files."""

import io
import json
import textwrap
from pathlib import Path

from matplotlib.figure import Figure

from numeric.figures import mixture as draw
from worked_solutions.digits.prose import (
    QUESTIONS,
    answers,
    converged,
    size_by_bic,
    size_by_held_out,
)
from worked_solutions.digits.study import Study

FORMAT_VERSION = 1

CAPTIONS = {
    "curve": "The log likelihood and the penalised objective after each iteration of EM, "
    "and their changes (on a scale that is linear from −1 to 1).",
    "means": "The mean of each component, under its number and weight. Black is probability 1.",
    "clusters": "The images of each true label, counted by their most probable component.",
    "restarts": "EM from different random starts, and how well the final clusterings agree.",
    "components": "Training and held-out log likelihood, and BIC, for each number of components.",
}
_PART = {"curve": "a", "means": "a", "clusters": "b", "restarts": "c", "components": "d"}


def figures(study: Study) -> dict[str, Figure]:
    """The figures, named as in `CAPTIONS`. There is no "clusters" without labels."""
    fit, sizes = study.fit, study.sizes
    drawn = {
        "curve": draw.learning_curves(fit.log_likelihood, fit.objective),
        "means": draw.component_means(study.digits.upright(fit.mixture.means), fit.mixture.weights),
        "restarts": draw.restart_agreement([run.objective for run in study.runs], study.agreement),
        "components": draw.likelihood_against_size(
            [size.components for size in sizes],
            [size.training for size in sizes],
            [size.held_out for size in sizes],
            [size.bic for size in sizes],
        ),
    }
    if study.clusters:
        drawn["clusters"] = draw.cluster_table(study.clusters.counts, study.clusters.labels)
    return drawn


def as_json(study: Study) -> str:
    fit, digits = study.fit, study.digits
    record = {
        "format_version": FORMAT_VERSION,
        "images": len(digits.pixels),
        "width": digits.width,
        "top_row_first": digits.top_row_first,
        "components": len(fit.mixture.weights),
        "iterations": len(fit.objective),
        "seed": study.seed,
        "log_likelihood": fit.log_likelihood.tolist(),
        "objective": fit.objective.tolist(),
        "converged": converged(study),
        "weights": fit.mixture.weights.tolist(),
        "means": fit.mixture.means.tolist(),
        **({"purity": study.clusters.purity} if study.clusters else {}),
        "restarts": {
            "objective": [run.objective[-1] for run in study.runs],
            "agreement": study.agreement.tolist(),
        },
        "sizes": [
            {
                "components": size.components,
                "training": size.training,
                "held_out": size.held_out,
                "bic": size.bic,
            }
            for size in study.sizes
        ],
        "components_by_bic": size_by_bic(study.sizes).components,
        "components_by_held_out": size_by_held_out(study.sizes).components,
        "answers": answers(study),
    }
    return json.dumps(record, allow_nan=False)


def as_text(study: Study) -> str:
    written = answers(study)
    paragraphs = [textwrap.fill(written["data"], 88)]
    for part, question in QUESTIONS.items():
        paragraphs.append(f"({part}) {question}")
        paragraphs += [
            textwrap.indent(textwrap.fill(paragraph.replace("*", ""), 84), "    ")
            for paragraph in written[part].split("\n\n")
        ]
    return "\n\n".join(paragraphs)


def write_report(study: Study, folder: Path) -> None:
    """Write answers.md, study.json and a PNG for each figure, once all of them have been made."""
    files = {f"{name}.png": _png(figure) for name, figure in figures(study).items()}
    written = answers(study)
    blocks = ["# EM for a mixture of Bernoulli images", written["data"]]
    for part, question in QUESTIONS.items():
        blocks += [f"## ({part}) {question}", written[part]]
        for name, caption in CAPTIONS.items():
            if _PART[name] == part and f"{name}.png" in files:
                blocks += [f"![{name}]({name}.png)", f"*{caption}*"]
    files["answers.md"] = ("\n\n".join(blocks) + "\n").encode()
    files["study.json"] = (as_json(study) + "\n").encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png")
    return buffer.getvalue()
