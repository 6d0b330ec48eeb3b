"""Writes metrics.json: scikit-learn's answers for seeded scores, most of them full of ties."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics

rng, cases = np.random.default_rng(0), []
for count, levels, prevalence in [(300, 4, 0.5), (400, 25, 0.1), (250, 1000, 0.3), (12, 1, 0.5)]:
    labels = rng.random(count) < prevalence
    scores = np.round((0.75 * rng.random(count) + 0.25 * labels) * (levels - 1)) / levels
    called = scores > 0.5
    fpr, tpr, _ = metrics.roc_curve(labels, scores, drop_intermediate=False)
    by_class = metrics.precision_recall_fscore_support(labels, called, zero_division=0)
    answers = {
        "auc": metrics.roc_auc_score(labels, scores),
        "pr_auc": metrics.average_precision_score(labels, scores),
        "recall_at_1pct": tpr[fpr <= 0.01].max(),
        "recall_at_20pct": tpr[fpr <= 0.2].max(),
        "precision": by_class[0][1],
        "recall": by_class[1][1],
        "f1": by_class[2][1],
        "negative_f1": by_class[2][0],
        "weighted_f1": metrics.f1_score(labels, called, average="weighted", zero_division=0),
        "accuracy": metrics.accuracy_score(labels, called),
    }
    cases.append({"scores": scores.tolist(), "labels": labels.astype(int).tolist(), "answers": answers})
Path(__file__).with_name("metrics.json").write_text(json.dumps(cases, separators=(",", ":")) + "\n")
