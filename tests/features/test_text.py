import re
import unicodedata

import numpy as np
import pytest
from scipy import sparse

from cs4786lib import datasets
from cs4786lib.features import text
from tests.tracing import entered


def test_counts_agree_with_scikit_learn():
    Peer = pytest.importorskip("sklearn.feature_extraction.text").CountVectorizer
    texts = ["The cat, the CAT's hat!", "", "A naïve cat sat on 2 mats."]
    documents = [text.tokenize(t) for t in texts]
    words = text.vocabulary(documents)
    assert words[:2] == ["cat", "the"]
    assert {"cat's", "naïve"} < set(words)
    expected = Peer(analyzer=text.tokenize, vocabulary=words).transform(texts)
    assert (text.counts(documents, words).toarray() == expected.toarray()).all()
    assert text.vocabulary(documents, min_count=2) == ["cat", "the"]


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="tokenize first"):
        text.vocabulary(["a raw string"])
    with pytest.raises(ValueError, match="one string"):
        text.tokenize(["a", "list"])
    with pytest.raises(ValueError, match="each word once"):
        text.counts([["a"]], ["a", "a"])
    with pytest.raises(ValueError, match="tokenize first"):
        text.fit(["a raw string"])
    with pytest.raises(ValueError, match="longest must be"):
        text.ngrams(["a"], 0)
    for documents in [], [[], []], [["once"]]:
        with pytest.raises(ValueError, match="No word occurs"):
            text.fit(documents, min_count=2)
    with pytest.raises(ValueError, match="must hold counts"):
        text.idf([[1, -1]])
    with pytest.raises(ValueError, match="nan"):
        text.idf([[1, np.nan]])
    with pytest.raises(ValueError, match="floor"):
        text.idf([[1]], floor=-1)
    with pytest.raises(ValueError, match="3 columns"):
        text.weigh([[1, 2]], [1, 1, 1])
    with pytest.raises(ValueError, match="weights must have shape"):
        text.weigh([[1, 2]], 1)


@pytest.mark.parametrize("longest", [1, 2, 3])
def test_tf_idf_agrees_with_scikit_learn_on_old_and_new_speeches(longest):
    Peer = pytest.importorskip("sklearn.feature_extraction.text").TfidfVectorizer
    texts = [speech[:1500] for speech in datasets.state_of_the_union()["text"]]
    old, new = [*texts[:40], ""], [*texts[40:], "", "Zyzzyva"]
    pattern = r"[^\W\d_]+(?:'[^\W\d_]+)*"
    peer = Peer(token_pattern=pattern, ngram_range=(1, longest))
    old, new = ([t.replace("’", "'") for t in part] for part in (old, new))
    expected = peer.fit_transform(old)
    model = text.fit(map(text.tokenize, old), longest)
    assert sorted(model.words) == peer.get_feature_names_out().tolist()
    order = [peer.vocabulary_[word] for word in model.words]
    assert np.allclose(model.idf, peer.idf_[order])
    assert abs(model.table - expected[:, order]).max() < 1e-12
    assert (
        abs(model.transform(map(text.tokenize, new)) - peer.transform(new)[:, order]).max() < 1e-12
    )


def test_accents_however_they_were_typed():
    for form in "NFC", "NFD":
        line = unicodedata.normalize(form, "L'ÉTÉ à São Paulo—Việt")
        assert text.tokenize(line) == ["l'été", "à", "são", "paulo", "việt"]
        assert text.tokenize(line, accents=False) == ["l'ete", "a", "sao", "paulo", "viet"]
    assert text.tokenize("हिन्दी भाषा, Ελλάδα") == ["हिन्दी", "भाषा", "ελλάδα"]
    assert len(text.tokenize("İstanbul")) == 1
    assert text.tokenize("one—two_3 'quoted'") == ["one", "two", "quoted"]


def test_empty_documents_and_universal_words_give_rows_of_zeros():
    model = text.fit([["a", "b"], ["a"]], floor=0)
    rows = model.transform([[], ["a"], ["unknown"], ["b", "a"]])
    assert rows.toarray().tolist() == [[0, 0], [0, 0], [0, 0], [0, 1]]
    assert model.transform([]).shape == (0, 2)
    assert text.ngrams([], 3) == text.tokenize("") == []


def test_a_table_too_large_to_be_dense_stays_sparse():
    model = text.fit([[f"w{i}", f"w{i + 1}"] for i in range(60_000)], 2)
    assert sparse.issparse(model.table)
    assert (model.table.shape, model.table.nnz) == ((60_000, 120_001), 180_000)


def test_stored_zeros_and_repeats_count_rightly_and_the_input_is_kept():
    table = sparse.csr_array(([1.0, 2.0, 0.0], [0, 0, 1], [0, 3]), shape=(1, 2))
    assert np.allclose(text.idf(table, floor=0), [0, np.log(2)])
    assert text.weigh(table, [2, 5]).toarray().tolist() == [[1, 0]]
    assert table.data.tolist() == [1, 2, 0]


def test_plain_text_is_split_as_the_pattern_for_a_word_would_split_it():
    rng = np.random.default_rng(0)
    for _ in range(2000):
        typed = "".join(rng.choice(list("aZq'''’ 1_-\n—€"), rng.integers(12)))
        expected = re.findall("[a-z]+(?:'[a-z]+)*", typed.lower().replace("’", "'"))
        assert text.tokenize(typed) == expected


def test_a_string_is_not_taken_for_a_vocabulary_of_letters():
    with pytest.raises(ValueError, match="words must be a list of words, not a string"):
        text.counts([["a", "cat"]], "cat")


def test_fit_runs_the_taught_steps():
    taught = {f"text.{step}" for step in ("ngrams", "vocabulary", "counts", "idf", "weigh")}
    assert taught <= entered(text.fit, [["a", "b"]], 2)


@pytest.mark.parametrize("gap", [None, float("nan")])
def test_a_missing_document_is_named(gap):
    with pytest.raises(ValueError, match="Drop missing"):
        text.fit([["a"], gap])
