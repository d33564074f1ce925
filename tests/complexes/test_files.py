import gzip
import re
import tempfile
from contextlib import suppress
from itertools import combinations
from pathlib import Path

import attrs
import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import multiscale as ms

KNOWN = [{"A", "B", "C"}, {"C", "D", "E", "F"}]
LONG = [(name, member) for name, members in [("x", "ABC"), ("y", "CDEF")] for member in members]
CORUM = (
    "ComplexID\tComplexName\tOrganism\tsubunits(UniProt IDs)\tSubunits comment\t"
    "subunits(Protein name)\tsubunits(Gene name)\n"
    "1\tx\tHuman\tP1;P2;P3\tNone\ta, big;b;c\tA;B;C\n"
    "2\tx\tHuman\tP3;P4;P5;P6;P7\tNone\tc;d;e;f;g\tC;D;E;F;None\n"
    "3\tz\tMouse\tQ1;Q2\tNone\ta;b\tAa;Bb\n"
)
FILES = {
    "spaces.txt": "A  B C \nC D E E F\n",
    "tabs.txt": "\ufeff# known\r\nA\tB\tC\t\r\n\r\nC\tD\tE\tF\r\n",
    "padded.csv": "A,B,C,\nC,D,E,F\n",
    "padded_by_r.csv": "A,B,C,NA\nC,D,E,F\n",
    "semicolons.csv": "A; B; C\nC; D; E; F\n",
    "title.csv": "Known yeast complexes,,,\n,,,\nA,B,C,\nC,D,E,F\n",
    "one_column.csv": '"A,B,C"\n"C,D,E,F"\n',
    "labels.txt": "MRX: A B C\nARP: C D E F\n",
    "numbered.txt": "complex1\tA\tB\tC\ncomplex2\tC\tD\tE\tF\n",
    "named.tsv": "MRX complex\tA\tB\tC\nARP complex\tC\tD\tE\tF\n",
    "lists.tsv": "x\tA B C\ny\tC D E F\n",
    "sets.gmt": "x\t\tA\tB\tC\ny\tz\tC\tD\tE\tF\n",
    "gmt.txt": "x\tna\tA\tB\tC\ny\thttps://example.org/y\tC\tD\tE\tF\n",
    "long.csv": "Complex,Protein\n" + "".join(f"{c},{p}\n" for c, p in LONG),
    "titled_long.csv": "Proteins by complex\n\nGene,Complex\n"
    + "".join(f"{p},{c}\n" for c, p in LONG),
    "merged_cells.csv": "complex,protein\nx,A\n,B\n,C\ny,C\n,D\n,E\n,F\n",
    "bare_long.tsv": "".join(f"{p}\t{c}\n" for c, p in LONG),
    "bare_long_reversed.tsv": "".join(f"{c}\t{p}\n" for c, p in LONG),
    "cyc.txt": "".join(f'{p}\t{ord(c)}\t"{c}, a complex"\n' for c, p in LONG),
    "clusterone.csv": 'Cluster,Size,Members\n1,3,"A B C"\n2,4,"C D E F"\n',
    "corum.txt": CORUM,
    "corum_in_capitals.txt": CORUM.upper().replace("NONE", "None"),
    "corum_retyped.txt": CORUM.replace("Human", "human.", 1),
    "from_a_web_page.txt": "A\xa0B C\nC D E F\n",
    "wide.csv": "Complex,Members\nx,A,B,C\ny,C,D,E,F\n",
    "numbered_members.csv": "name,gene1,gene2,gene3,gene4\nx,A,B,C,\ny,C,D,E,F\n",
    "plural_long.csv": "Protein complex,Genes\n" + "".join(f"{c},{p}\n" for c, p in LONG),
    "mixed_long.csv": "complex,protein\nx,A;B\nX,C\ny,C\ny,D\ny,E\ny,F\n",
    "by_column.csv": "MRX complex,Exosome\nA,C\nB,D\nC,E\n,F\n",
    "by_column_untitled.csv": "A,C\nB,D\nC,E\n,F\n",
    "long_labels.txt": "Arp2/3 complex: A B C\nExosome: C D E F\n",
    "long_labels.csv": "Arp2/3 complex: A, B, C\nExosome: C, D, E, F\n",
    "worded.csv": "Exosome,A,B,C\nMediator,C,D,E,F\n",
    "undescribed.gmt": "x\tA\tB\tC\ny\tC\tD\tE\tF\n",
    "singular_lists.csv": 'complex,gene\nx,"A,B,C"\ny,"C, D, E, F"\n',
    "mixed_lists.tsv": "complex\tgenes\nx\tA;B;C\ny\tC,D,E,F\n",
    "complex_portal.tsv": "#Complex ac\tRecommended name\tTaxonomy identifier\t"
    "Identifiers (and stoichiometry) of molecules in complex\n"
    "CPX-1\tx\t9606\tA(1)|B(2)|C(0)\nCPX-2\ty\t9606\tC(1)|D(1)|E(1)|F(12)\n",
    "lists.json": '[["A", "B", "C"], ["C", "D", "E", "F"]]',
    "named.json": '{"x": ["A", "B", "C"], "y": ["C", "D", "E", "F"]}',
}


def read(folder, name, text, **options):
    (folder / name).write_bytes(text.encode())
    return [set(each.members) for each in ms.read_complexes(folder / name, **options)]


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_complexes(tmp_path, name):
    assert read(tmp_path, name, FILES[name]) == KNOWN


@pytest.mark.parametrize(
    "text",
    [
        "A B C\nA D E\nF G H\n",
        "A B\nC D\n",
        "A B\nB C\nA C\n",
        "protein1 protein2 protein3\nprotein4 protein5\n",
        "SET NME1 APEX1\nC3 C5\n",
        "1 2 3\n4 5 6 7\n",
        "C3 CFB CFP\n",
        "A\nB\n",
    ],
)
def test_lines_that_resemble_a_table_stay_lines(tmp_path, text):
    assert read(tmp_path, "a.txt", text) == [set(line.split()) for line in text.splitlines()]


def test_an_ambiguous_table_is_refused(tmp_path):
    text = "A w\nA x\nB x\nC y\nD z\n"
    with pytest.raises(ms.MultiscaleError, match=r"a\.txt: It is not clear which column"):
        read(tmp_path, "a.txt", text)
    assert len(read(tmp_path, "a.txt", text, format="lines")) == 5


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("complex\nx\ny\n", "Add a header"),
        ("Known yeast complexes\nA B C\nC D E F\n", "Add a header"),
        (FILES["cyc.txt"] * 2 + "Total\t14\n", "'Total 14' does not have the 3 cells"),
        ("protein,a complex,b complex\nA,1,0\nB,1,0\nC,1,1\n", "table of 0 and 1"),
        ("complex,protein\n,A\n,B\n", "first row has no 'complex'"),
        ("orf,x,y\nA,1,0\nB,1,0\nC,1,1\n", "table of 0 and 1"),
        ("A B 0.9\nB C 0.4\nA C 0.7\n", "lists interactions"),
        ("source,target\nA,B\nB,C\n", "lists interactions"),
        ("A B\nA C\nD E\nD F\nG H\n", "not clear which column"),
        ("A,B,C\n#CALC!,E,F\n", "spreadsheet error #CALC!"),
        ("A,B,C\nD,#N/A,F\n", "spreadsheet error #N/A"),
    ],
)
def test_what_is_no_complex_is_not_read_as_one(tmp_path, text, cause):
    with pytest.raises(ms.MultiscaleError, match=cause):
        read(tmp_path, "a.txt", text)


def test_corums_organisms_and_identifiers(tmp_path):
    assert read(tmp_path, "c.txt", CORUM, organism="mouse", identifiers="uniprot") == [{"Q1", "Q2"}]
    assert len(read(tmp_path, "c.txt", CORUM, organism="all")) == 3
    assert "Only Human" in repr(ms.read_complexes(tmp_path / "c.txt"))
    with pytest.raises(ms.MultiscaleError, match="Available: Human, Mouse"):
        read(tmp_path, "c.txt", CORUM, organism="yeast")
    with pytest.raises(ms.MultiscaleError, match="Choose one with `organism`"):
        read(tmp_path, "c.txt", CORUM.replace("Human", "Rat"))


def test_gzipped_gmt_keeps_its_names(tmp_path):
    (tmp_path / "a.GMT.gz").write_bytes(gzip.compress(FILES["sets.gmt"].encode()))
    assert [each.name for each in ms.read_complexes(tmp_path / "a.GMT.gz")] == ["x", "y"]


@pytest.mark.parametrize(
    ("name", "complexes", "proteins"),
    [
        ("mips_3_100.txt", 203, 1189),
        ("sgd.txt", 323, 1279),
        ("complexes_CYC.txt", 408, 1627),
        ("Corum_complexes.txt", 4274, 4479),
        ("mips_hierarchy.gmt", 72, 347),
    ],
)
def test_real_files(ppi, name, complexes, proteins):
    known = ms.read_complexes(ppi / name)
    assert (len(known), len(set().union(*known))) == (complexes, proteins)


def test_the_real_corum_table(ppi):
    known = ms.read_complexes(ppi / "CORUM_allComplexes.txt", identifiers="uniprot")
    # Of its 1,849 human rows, one names no subunit.
    assert len(known) == 1848
    assert "Skipped 1 row without members." in known.notes
    assert (known[0].name, list(known[0])) == ("BCL6-HDAC4 complex", ["P41182", "P56524"])


@pytest.mark.parametrize("suffix", [".txt", ".gmt", ".csv", ".tsv", ".xlsx", ".json"])
def test_what_is_exported_reads_back(tmp_path, suffix):
    odd = ["#1", "=SUM(A1)", "a b", "x,y", 'say "hi"', "007", "Ångström", "sp|P1|X", "NA", "SET"]
    graph = nx.relabel_nodes(nx.karate_club_graph(), lambda n: odd[n] if n < 10 else f"n{n}")
    found = ms.find_complexes(graph, "clusterone")
    found.export(tmp_path / f"found{suffix}")
    back = ms.read_complexes(tmp_path / f"found{suffix}")
    assert [each.members for each in back] == [each.members for each in found]
    if suffix not in (".txt", ".gmt"):
        for ours, theirs in zip(found, back, strict=True):
            assert attrs.astuple(theirs)[1:4] == pytest.approx(attrs.astuple(ours)[1:4])


@pytest.mark.parametrize("suffix", [".txt", ".gmt", ".csv", ".tsv", ".xlsx", ".json"])
def test_no_complexes_read_back_but_are_no_reference(tmp_path, suffix):
    ms.Complexes(complexes=()).export(path := tmp_path / f"none{suffix}")
    assert len(ms.read_complexes(path)) == 0
    with pytest.raises(ms.MultiscaleError):
        ms.evaluate(KNOWN, path)
    if suffix in (".txt", ".gmt", ".json"):
        with pytest.raises(ms.MultiscaleError, match="Check the step"):
            ms.read_labels(path)


def test_json_keeps_everything(tmp_path):
    found = ms.find_complexes(list(combinations([1, "1", (2, "b"), 2.5], 2)), seed=3)
    found.export(tmp_path / "found.json")
    assert ms.read_complexes(tmp_path / "found.json") == found


def test_json_of_the_first_release_opens(tmp_path):
    (tmp_path / "old.json").write_text(
        '{"format_version":1,"method":"mcl","options":{"inflation":2.0},"seed":0,"notes":[],'
        '"complexes":[{"name":"C1","size":3,"score":0.5,"density":1.0,"p_value":null,'
        '"parent":null,"members":[1,2,"x"]}]}'
    )
    back = ms.read_complexes(tmp_path / "old.json")
    assert (back.method, back[0]) == ("mcl", ms.Complex({1, 2, "x"}, 0.5, density=1, name="C1"))


@pytest.mark.parametrize(("name", "suffix"), [("a\tb", ".txt"), ("a\nb", ".gmt"), ("a", ".docx")])
def test_what_would_not_read_back_is_not_written(tmp_path, name, suffix):
    found = ms.find_complexes(list(combinations([name, "c", "d"], 2)))
    with pytest.raises(ms.MultiscaleError):
        found.export(tmp_path / f"found{suffix}")
    assert not list(tmp_path.iterdir())


@settings(max_examples=400)
@given(
    st.sampled_from(sorted(FILES)),
    st.lists(st.tuples(st.integers(0, 200), st.integers(0, 30), st.text('\t\n ,;"#:[]{}0é\0'))),
    st.sampled_from([None, None, "lines", "gmt", "table", "json"]),
)
def test_damaged_text_raises_only_our_error(name, damage, format):
    text = FILES[name]
    for place, length, new in damage:
        place %= len(text) + 1
        text = text[:place] + new + text[place + length :]
    with tempfile.TemporaryDirectory() as folder, suppress(ms.MultiscaleError):
        assert all(read(Path(folder), name, text, format=format))


def test_columns_of_falling_length_are_told_by_their_titles_or_the_format(tmp_path):
    body = "C,A\nD,B\nE,C\nF\n"
    for titles in ("Exosome,Arp2/3 complex\n", "cluster_1,cluster_2\n"):
        assert read(tmp_path, "a.csv", titles + body) == KNOWN[::-1]
    assert read(tmp_path, "a.csv", body, format="columns") == KNOWN[::-1]


NAMES = [
    "Mr Hi",
    "A",
    "B",
    "NA",
    "=1+1",
    "x:",
    "complex1",
    "gene",
    "7",
    "0",
    "1",
    "a,b",
    "a;b",
    '"q" r',
    "'s'",
    "[1]",
    "#c",
    "TP53",
]


@pytest.mark.parametrize("suffix", [".txt", ".gmt", ".csv"])
@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.frozensets(st.sampled_from(NAMES), min_size=1), min_size=1, max_size=5))
def test_exports_read_back_whatever_they_resemble(suffix, groups):
    found = ms.Complexes(
        complexes=[ms.Complex(each, name=f"C{n}") for n, each in enumerate(groups)]
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"found{suffix}")
        found.export(path)
        assert [each.members for each in ms.read_complexes(path)] == groups
        assert not re.search(r"(?m)(^|\t)=", path.read_text())


@pytest.mark.parametrize("order", [list, lambda known: sorted(known, key=len, reverse=True)])
def test_a_real_reference_saved_with_a_column_for_each_complex(tmp_path, data, order):
    known = order(ms.read_complexes(data / "ppi/complexes_CYC.txt"))
    frame = pd.concat([pd.Series(list(each), name=each.name) for each in known], axis=1)
    assert read(tmp_path, "wide.csv", frame.to_csv(index=False)) == [{*each} for each in known]


PORTAL = (
    "#Complex ac\tRecommended name\tIdentifiers (and stoichiometry) of molecules in complex\t"
    "Source\tExpanded participant list\n"
    'CPX-1\tx\tA(1)|[B,C](2)|CHEBI:29105(1)\tpsi-mi:"MI:0484"(SGD)\tA(1)|[B,C](2)\n'
    "CPX-2\ty\tCPX-7(1)|F(0)\t-\tC(1)|D(1)|E(12)|F(0)|URS00001A2B3C_559292(1)\n"
)
OTHER_PROGRAMS = {
    "portal.tsv": PORTAL,
    "titled_portal.tsv": f"Yeast complexes\t\t\t\t\n{PORTAL}",
    "humap.csv": "HuMAP2_ID,Confidence,Uniprot_ACCs,genenames\nh1,1,P Q,A B C\nh2,4,R,C D E F\n",
    "mcode.txt": "MCODE App Results\nCluster\tScore (Density*#Nodes)\tNodes\tEdges\tNode IDs\n"
    "1\t3\t3\t3\tA, B, C\n2\t4\t4\t6\tC, D, E, F\n",
    "numbers_and_sizes.txt": "1\t3\tA\tB\tC\n2\t4\tC\tD\tE\tF\n",
    "scores_last.txt": "A B C 0.9\nC D E F 0.45\n",
    "counted.txt": "C1 A B C\nC2 C D E F\n",
    "pandas_lists.csv": pd.DataFrame({"members": map(sorted, KNOWN), "name": ["x", "y"]}).to_csv(),
    "pandas_rows.csv": pd.DataFrame(map(sorted, KNOWN)).to_csv(),
    "german.csv": "Komplex;Untereinheit\n" + "".join(f"{c};{p}\n" for c, p in LONG),
    "retyped_pairs.tsv": FILES["cyc.txt"].replace("x, a", "X, A", 1),
}


@pytest.mark.parametrize("name", OTHER_PROGRAMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_other_programs_layouts(tmp_path, name, encoding):
    (tmp_path / name).write_text(OTHER_PROGRAMS[name], encoding, newline="\r\n")
    assert [each.members for each in ms.read_complexes(tmp_path / name)] == KNOWN


def test_a_first_member_is_no_title_and_a_title_is_reported(tmp_path):
    text = "C3 CFB CFD\nC5 CD59 CLU\n"
    assert read(tmp_path, "a.txt", text) == [set(line.split()) for line in text.splitlines()]
    read(tmp_path, "a.txt", OTHER_PROGRAMS["counted.txt"])
    assert "'C1', were read as names" in str(ms.read_complexes(tmp_path / "a.txt"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_excels_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("complex;protein\nZoë;Müller\nZoë;José\n", encoding)
    for given_encoding in (None, encoding):
        (found,) = ms.read_complexes(tmp_path / "a.csv", encoding=given_encoding)
        assert (found.name, found.members) == ("Zoë", {"Müller", "José"})
