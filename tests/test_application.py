"""The standalone application's choice among its precompiled kernels."""

import pytest
from application import processors

AVX2 = processors._X86["x86-64-v3"]
AVX512 = AVX2 + processors._X86["x86-64-v4"]


@pytest.mark.parametrize(
    ("builder", "user", "kind"),
    [
        (AVX512, AVX512, "x86-64-v4"),
        (AVX2, AVX512, "x86-64-v3"),
        (AVX512, AVX2, "x86-64-v3"),
        (AVX2, (), "x86-64"),
    ],
)
def test_the_application_takes_the_best_kernels_that_both_processors_can_run(
    builder, user, kind, tmp_path, monkeypatch
):
    def having(features):
        monkeypatch.setattr("llvmlite.binding.get_host_cpu_features", lambda: dict.fromkeys(features, True))

    monkeypatch.setattr(processors, "KINDS", processors._X86)
    having(builder)
    for each in processors.runnable_kinds():
        processors.kernels_of(tmp_path, each).mkdir(parents=True)
    having(user)
    assert processors.best_kind(tmp_path) == kind
