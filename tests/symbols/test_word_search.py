"""The search for files that hold a word answers alike before and after it lists their words."""

import pytest

from brownfield.symbols.words import WordSearch

TEXTS = {"a": b"total(cart)", "b": b"subtotal total_2 cart.total", "c": "größe = x.total-1".encode(), "d": b""}
HOLDERS = {"total": "abc", "cart": "ab", "total_2": "b", "tot": "", "größe": "c", "cart.total": "b", "": ""}


@pytest.mark.parametrize("word", HOLDERS)
def test_the_answer_stays_the_same_however_often_it_is_asked(word):
    search = WordSearch(TEXTS.__getitem__)
    for _ in range(100):
        assert search.holders("total", "cb") == ["c", "b"]
        assert "".join(search.holders(word, "abcd")) == HOLDERS[word]


def test_many_words_do_not_each_cost_a_pass_over_the_texts():
    read = []
    search = WordSearch(lambda path: read.append(path) or TEXTS[path])
    assert not any(search.holders(f"word{number}", TEXTS) for number in range(1000))
    assert len(read) < 50 * len(TEXTS)
