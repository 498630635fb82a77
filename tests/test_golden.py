import json

import pytest

from tests import golden


@pytest.mark.parametrize("case", golden.CASES)
def test_a_run_has_the_genes_and_scores_that_were_pinned(case, tmp_path):
    assert golden.digest(case, tmp_path) == json.loads(golden.PINNED.read_text())[case]
