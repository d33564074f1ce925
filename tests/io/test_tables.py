"""Edge lists and matrices as people save them: the clean result, or an error with the cure."""

import datetime
import gzip
import io
import os
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import multiscale as ms

PLAIN = {("Ada", "Bob"): 1, ("Bob", "Cy"): 1, ("Ada", "Cy"): 1}
WEIGHTED = {("Ada", "Bob"): 0.5, ("Bob", "Cy"): 2, ("Ada", "Cy"): 3}
NUMBERED = {("1", "2"): 1, ("2", "3"): 1, ("1", "3"): 1}


@pytest.fixture
def read(tmp_path):
    def read(content, name="edges.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return ms.read_network(path, **options)

    return read


def edges(network):
    order = tuple if network.directed else sorted
    return {
        tuple(order((network.nodes[tail], network.nodes[head]))): weight
        for tail, head, weight in zip(*network.edges(), strict=True)
    }


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "Ada Bob\nBob   Cy\n Ada\tCy",
        "Ada\tBob\nBob Cy\nAda\tCy\n",
        "\ufeffSource,Target\r\nAda,Bob\r\nBob,Cy\r\nAda,Cy\r\n",
        "Ada;Bob;\rBob;Cy;\rAda;Cy;\r",
        "Ada|Bob\nBob|Cy\nAda|Cy\n",
        'sep=;\n"from";"to"\n"Ada" ; "Bob"\n;\nBob;Cy\n\nAda;Cy\n',
        "My friends\n\nperson,partner\nAda,Bob\nBob,Cy\nAda,Cy\n",
        "Friends, as of May\nExported by,me\n\nsource,target\nAda,Bob\nBob,Cy\nAda,Cy\n",
        "Friends of mine in May\nAda Bob\nBob Cy\nAda Cy\n",
        "# Directed graph (each pair once)\n# FromNodeId\tToNodeId\nAda\tBob\nBob\tCy\nAda\tCy\n",
        "Ada Bob # met at school\nBob Cy\n# Cy Dee\nAda Cy\n",
        "Ada,Bob\nBob,Ada\nBob,Cy\nCy,Bob\nAda,Cy\nCy,Ada\nCy,Cy\n",
        "0,1\nAda,Bob\nBob,Cy\nAda,Cy\n",
        ",0,1\n0,Ada,Bob\n1,Bob,Cy\n2,Ada,Cy\n",
        '"V1" "V2"\n"1" "Ada" "Bob"\n"2" "Bob" "Cy"\n"3" "Ada" "Cy"\n',
        "source,target\nAda,Bob\nsource,target\nBob,Cy\nAda,Cy\n",
        "Ada Bob 1700000000\nBob Cy 1700000500\nAda Cy 1700009000\n",
        "Ada Bob 1999\nBob Cy 2004\nAda Cy 2020\n",
        "Ada,Bob,2020-01-02\nBob,Cy,2020-01-03\nAda,Cy,2020-01-04\n",
        "Ada;Bob;02.01.2020\nBob;Cy;03.01.2020\nAda;Cy;04.01.2020\n",
        "source,target,type\nAda,Bob,1\nBob,Cy,2\nAda,Cy,2\n",
        "# u v t\nAda Bob 20\nBob Cy 40\nAda Cy 60\n",
        "year,writer,helper\n2001,Ada,Bob\n2002,Bob,Cy\n2003,Ada,Cy\n",
        "gene1,gene2,p_value\nAda,Bob,0.01\nBob,Cy,0.2\nAda,Cy,0.03\n",
        "bait_gene,prey_gene,source\nAda,Bob,DIP\nBob,Cy,MINT\nAda,Cy,DIP\n",
        "source,tf,target\nDIP,Ada,Bob\nMINT,Bob,Cy\nDIP,Ada,Cy\n",
        "source,origin,target\nAda,DIP,Bob\nBob,DIP,Cy\nAda,MINT,Cy\n",
        "subject,sender_id,recipient_id\nHi,Ada,Bob\nRe: Hi,Bob,Cy\nHi,Ada,Cy\n",
        "node1,node2,start,end\nAda,Bob,1999,2001\nBob,Cy,2001,2004\nAda,Cy,1999,2004\n",
        "boss,aide,from,to\nAda,Bob,1999,2001\nBob,Cy,2001,\nAda,Cy,1999,2004\n",
        "boss,aide,start,end\nAda,Bob,1/2/20,1/3/20\nBob,Cy,1/3/20,1/4/20\nAda,Cy,1/2/20,1/4/20\n",
        "No.,Kinase,Substrate,Year\n1,Ada,Bob,2001\n2,Bob,Cy,2002\n3,Ada,Cy,2001\n",
        "1,Ada,Bob\n2,Bob,Cy\n3,Ada,Cy\n",
        '"SUID","interaction","name","selected"\n"71","pp","Ada (pp) Bob","false"\n'
        '"72","pp","Bob (pp) Cy","false"\n"73","pd","Ada (interacts with) Cy","true"\n',
        *(
            f"gene1,gene2,{name}\nAda,Bob,0.01\nBob,Cy,0.2\nAda,Cy,0.03\n"
            for name in ("qval", "pvals_adj", "BFDR", "E-value", "dissimilarity", "RMSD")
        ),
        "Ada pp Bob\nBob pp Cy\nAda pp Cy\n",
        "Ada Bob {}\nBob Cy {}\nAda Cy {}\n",
        ",Ada,Bob,Cy\nAda,0,1,1\nBob,1,0,1\nCy,1,1,0\n",
        "Ada Bob Cy\n0 1 1\n1 0 1\n1 1 0\n",
        ",Ada,Bob,Cy\nAda,,,\nBob,1,,\nCy,1,1,\n,,,-\n",
    ],
)
def test_unweighted_forms(read, text):
    network = read(text)
    assert edges(network) == PLAIN
    assert sorted(network.nodes) == ["Ada", "Bob", "Cy"]


@pytest.mark.parametrize(
    "text",
    [
        "Ada Bob 0.5\nBob Cy 2\nAda Cy 3e0\n",
        "Ada Bob 0,5\nBob Cy 2,0\nAda Cy 3,0\n",
        "Ada;Bob;0,5\nBob;Cy;2\nAda;Cy;3\n",
        'Ada,Bob,"0,5"\nBob,Cy,2\nAda,Cy,3\n',
        "Report,2024\nfoo,bar,baz\nAda,Bob,0.5\nBob,Cy,2\nAda,Cy,3\n",
        "alpha,beta,gamma\nAda,Bob,0.5\nBob,Cy,2\nAda,Cy,3\n",
        "Weight,Target,Source\n0.5,Ada,Bob\n2,Bob,Cy\n3,Ada,Cy\n",
        "Id,Source,Target,Type,Label,Weight\n0,Ada,Bob,Undirected,,.5\n1,Bob,Cy,Undirected,,2\n"
        "2,Ada,Cy,Undirected,,3\n",
        'from,to,note,weight\nAda,Bob,"a, ""b""\nc",0.5\nBob,Cy,,2\nAda,Cy,x,3\n',
        "Ada Bob 0.5 1700000000\nBob Cy 2 1700000001\nAda Cy 3 1700000002\n",
        "Ada Bob 1700000000 0.5\nBob Cy 1700000001 2\nAda Cy 1700000002 3\n",
        "% sym weighted\n% 3 3 3\nAda Bob 0.5 7\nBob Cy 2 8\nAda Cy 3 9\n",
        "Ada Bob {'weight': 0.5, 'x': 9}\nBob Cy {'weight': np.float64(2.0)}\nAda Cy {'weight': 3}",
        "from,to,weight\nAda,Bob,0.5\n#Ada,Dee,1\nBob,Cy,2\nAda,Cy,3\nTotal,,5.5\n",
        "Ada Bob {'score': 0.5, 'x': 9}\nBob Cy {'score': 2}\nAda Cy {'score': 3}",
        "id,friend,closeness\nAda,Bob,0.5\nBob,Cy,2\nAda,Cy,3\n",
        "s,t,capacity\nAda,Bob,0.5\nBob,Cy,2\nAda,Cy,3\n",
        "Ada Bob 0.25\nBob Ada 0.25\nBob Cy 2\nAda Cy 3\n",
        "Scores\nname;Cy;Bob;Ada\nAda;3;0,5;0\nBob;2;0;0,5\nCy;0;2;3\n",
        '"Ada" "Bob" "Cy"\n"Ada" 0 0.5 3\n"Bob" 0.5 0 2\n"Cy" 3 2 0\n',
    ],
)
def test_weighted_forms(read, text):
    assert edges(read(text)) == WEIGHTED


@pytest.mark.parametrize(
    "text",
    [
        "left right\n1 2\n2 3\n1 3\n",
        "Network, May 2024\nfoo,bar\n1,2\n2,3\n1,3\n",
        "id,friend,closeness\n2,1,1.0e0\n2,3,1.0e0\n1,3,1.0e0\n",
        "V1,V2\n1,2\n2,3\n1,3\n",
        "1 2\t1\n2 3\t1\n1 3\t1\n",
        "1\t2;\n2\t3;\n1\t3;\n",
        ",1,2,3\n1,0,1,1\n2,1,0,1\n3,1,1,0\n",
    ],
)
def test_numbered_forms(read, text):
    assert edges(read(text)) == NUMBERED


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("NA,007\n1e5,7\nnan,None\n", ("NA", "007", "1e5", "7", "nan", "None")),
        ("José Ñ,New York\nNew York,O'Hare\n", ("José Ñ", "New York", "O'Hare")),
        ('"New York" "Los Angeles"\n"New York" Rome\n', ("New York", "Los Angeles", "Rome")),
        ("Doe, J.\tRoe, R.\nDoe, J.\tPoe, E.\n", ("Doe, J.", "Roe, R.", "Poe, E.")),
        ("#ai,#ml\n#ml,#data\n", ("#ai", "#ml", "#data")),
        ("sp|P1|A sp|P2|B\nsp|P2|B sp|P3|C\n", ("sp|P1|A", "sp|P2|B", "sp|P3|C")),
        ("gene1,gene2\ngene2,gene3\n", ("gene1", "gene2", "gene3")),
        ("TP53 MDM2\nEGFR KRAS\nEGFR BRAF\n", ("TP53", "MDM2", "EGFR", "KRAS", "BRAF")),
        ("Zoé,Al\nZoe\u0301,Bo\nAl,Bo\n", ("Zoé", "Al", "Bo")),
        ("a b\n", ("a", "b")),
        ("1 2 3\n2 3 1\n3 1 2\n", ("1", "2", "3")),
        ("2 10\n" + "0 1\n" * 10, ("0", "1")),
        ("4 10\n" + "0 1\n" * 10, ("0", "1")),
        ("source,target\nsource,a\na,sink\n", ("source", "a", "sink")),
        ("SRC,DST,0.5\nSRC,EGFR,0.7\n", ("SRC", "DST", "EGFR")),
        ('"V1","V2"\n"TP53","MDM2"\n"MDM2","CDK4"\n', ("TP53", "MDM2", "CDK4")),
        ("V1,V2\nV3,V4\nV4,V5\n", ("V1", "V2", "V3", "V4", "V5")),
        ("3 1\n1 0\n", ("3", "1", "0")),
        ("7 007\n07 0\n00 7\n", ("7", "007", "07", "0", "00")),
        ("0 1 1\n1 0 1\n1 1 0\n", ("0", "1", "2")),
    ],
)
def test_names_stay_as_typed(read, text, names):
    assert read(text).nodes == names


@pytest.mark.parametrize(
    ("text", "option", "cure", "expected"),
    [
        ("Hero,Rival\nAda,Bob\nBob,Cy\nAda,Cy\n", "--header", {"header": True}, PLAIN),
        ("from,to,ward\nAda,Bob,3\nBob,Cy,4\nAda,Cy,4\n", "--no-weight", {"weight": None}, PLAIN),
        ("Ada Bob 7 .5\nBob Cy 8 2\nAda Cy 9 3\n", "--weight", {"weight": 4}, WEIGHTED),
        (
            "season,home,away\nfall,Ada,Bob\nfall,Bob,Cy\nspring,Ada,Cy\n",
            "--header",
            {"source": "home", "target": "away"},
            PLAIN,
        ),
        (
            "SRC,DST\nSRC,EGFR\n",
            "--no-header",
            {"header": False},
            {("DST", "SRC"): 1, ("EGFR", "SRC"): 1},
        ),
        ("Ada Bob Cy\nBob Cy\n", "--format adjlist", {"format": "adjlist"}, PLAIN),
        ("Ada Bob Cy\nBob Ada Cy\nCy Ada Bob\n", "--format adjlist", {"format": "adjlist"}, PLAIN),
        (
            "1700000000 1 2\n1700000020 2 3\n1700000040 1 3\n",
            "--source",
            {"source": "2", "target": "3"},
            NUMBERED,
        ),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(read, text, option, cure, expected):
    with pytest.raises(ms.MultiscaleError, match=option):
        read(text)
    assert edges(read(text, **cure)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        ("# nothing\n", "only comments"),
        ("source,target\n", "no edges"),
        ("a\nb\n", "one column"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b"a b\n\0\0\0", "Line 2 holds binary"),
        ("Москва,Киев\nКиев,Минск\n".encode("cp1251"), "none of UTF-8"),
        ("a b 1\nb c nan\n", "Line 2 has the weight 'nan'"),
        ("a b n/a\nc d 1\nd e 2\n", "Line 1 has the weight 'n/a'"),
        ("a b 1\n\nb c inf\n", "Line 3 has the weight 'inf'"),
        ("a,b,1\nb,c,\nc,d,2\n", "Line 2 has no weight"),
        ("a,b,1 kg\nb,c,2 kg\n", "Line 1 has the weight '1 kg'"),
        ("a\tb\t1,234\nb\tc\t2\n", "decimals or thousands"),
        ("a;b;1.234\nb;c;2\n", "decimals or thousands"),
        ("a,b\nb,#N/A\n#N/A,c\n", "Line 2 has the spreadsheet error #N/A"),
        ("a,b\n#ERROR!,c\nb,c\n", "Line 2 has the spreadsheet error #ERROR!"),
        ("gene,s1,s2\nA,0.1,2.5\nB,0.7,1.5\nC,0.2,0.4\n", "'s1' holds measurements"),
        ("season,home,away,goals\nfall,A,B,1\nfall,B,C,2\nspring,A,C,1\n", "'away' seems to hold"),
        ("Source,Weight\nAda,3\nBob,4\n", "'Weight' holds measurements"),
        ("a b\nb c\nc\nc d\n", "Line 3 has 1 cell"),
        ("Rome Paris\nNew York Paris\nRome Oslo\n", "Line 2 has 3 cells"),
        ("source,target,weight\na,b,0,5\n", "Line 2 has 4 cells"),
        ("source,target,weight\na,b,1\nb,,1\n", "Line 3 lacks"),
        ("source,target,weight\na,b,nan\n", "Line 2 has the weight"),
        ("a b 1\nb c high\nc d low\n", "Line 2 has the weight"),
        ("from,to\nal,bo\n#tag,bo\nbo,cy\n", "Line 3 may be a comment"),
        ('a,b\n"b,c\nc,d\n', "Line 2 opens a quote"),
        ("DOSE,TISSUE\nTP53,MDM2\nMDM2,EGFR\nEGFR,KRAS\n", "header or an edge"),
        ("Network, May 2024\nA1,B1\nB1,C1\nA1,C1\n", "header or an edge"),
        ("0 1 2\n1 2 0.5\n2 3 0.1\n3 0 1.5\n", "header or an edge"),
        ("John Smith Mary Jones\nMary Jones Al Roe\n", "Names with spaces"),
        ("a\nb c\nc d\nd b\n", "Line 1 has 1 cell"),
        (gzip.compress(b"," * 300_000 + b"a,b", mtime=0), "more than 200,000 cells"),
        (",a,b,c\na,0,1,1\nb,1,0\nc,1,1,0\n", "Line 3 has fewer"),
        (gzip.compress(b"a b\n" * 50, mtime=0)[:-6], "cut off"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_errors_name_the_file_and_the_place(read, content, message):
    with pytest.raises(ms.MultiscaleError, match=rf"edges\.txt: .*{message}"):
        read(content)


def test_marks_between_thousands(read):
    expected = {("a", "b"): 1234.5, ("b", "c"): 2}
    assert edges(read("a\tb\t1,234.5\nb\tc\t2\n")) == expected
    assert edges(read("a;b;1.234,5\nb;c;2\n")) == expected
    assert edges(read("a;b;1\u202f234,5\nb;c;2\n")) == expected


def test_direction_comes_from_the_format_or_the_user(read):
    gephi = "Source,Target,Type\na,b,Directed\nb,c,Undirected\n"
    assert edges(read(gephi)) == {("a", "b"): 1, ("b", "c"): 1, ("c", "b"): 1}
    assert not read(gephi, directed=False).directed
    assert edges(read("to,from\na,b\n", directed=True)) == {("b", "a"): 1}


def test_min_weight_drops_edges_and_keeps_nodes(read):
    text = "a b 400\nb c 700\nc d 900\n"
    network = read(text, min_weight=700)
    assert (network.n_nodes, edges(network)) == (4, {("b", "c"): 700, ("c", "d"): 900})
    assert edges(read(text, min_weight=800, weight=None)) == {("c", "d"): 1}
    with pytest.raises(ms.MultiscaleError, match="greatest weight is 900"):
        read(text, min_weight=1000)


def test_a_misspelt_option_is_refused(read):
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'score'"):
        read("from,to,score\na,b,1\n", weight="scor")
    with pytest.raises(ms.MultiscaleError, match="Did you mean 'pajek'"):
        read("a b\n", format="pajec")


def test_workbooks(read):
    rows = [(None, *edge, weight) for edge, weight in WEIGHTED.items()]
    table = [["Friends"], [], [None, "from", "to", "weight"], *rows]
    nodes = [["Id", "Label"], [1, "Ada"], [2, "Bob"]]
    assert edges(read(workbook(nodes=nodes, edges=table), "book.xlsx")) == WEIGHTED
    assert read(workbook(a=[["007", 7], [7, 8]]), "book.xlsx").nodes == ("007", "7", "8")
    with pytest.raises(ms.MultiscaleError, match="several tables: 'a', 'b'"):
        read(workbook(a=table, b=table), "book.xlsx")


def test_files_that_expand_too_far_are_refused(read, monkeypatch):
    monkeypatch.setattr("multiscale.io.files.FREE_TABLE_BYTES", 2**20)
    filler = b"1 2\n" * 1_000_000
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", filler)
    for content in (gzip.compress(filler, 6), buffer.getvalue()):
        with pytest.raises(ms.MultiscaleError, match="expands to more than"):
            read(content)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(ms.MultiscaleError, match="Cannot read it"):
            ms.read_network(path)


def test_standard_input_is_read_without_heavy_imports():
    code = (
        "import sys, multiscale as ms; print(ms.read_network('-').n_edges, "
        "{'pandas', 'igraph', 'networkx', 'matplotlib'} & set(sys.modules))"
    )
    data = gzip.compress(b'from,to,weight\n"a",b,1.5\nb,c,2\n')
    run = subprocess.run([sys.executable, "-c", code], input=data, capture_output=True, check=True)
    assert run.stdout.decode() == f"2 set(){os.linesep}"


@pytest.mark.parametrize(
    ("name", "text", "n_edges"),
    [
        ("a.sif", "SRC pp DST\nSRC pp EGFR\n", 2),
        ("a.sif", "source interaction target\nSRC pp EGFR\n", 1),
        ("a.adjlist", "go from to home\nhome alone\n", 4),
        ("a.net", "*Vertices 3\n*Links\n1 2\n2 3\n", 2),
    ],
)
def test_no_line_of_edges_is_passed_over(read, name, text, n_edges):
    assert read(text, name).n_edges == n_edges


def test_an_unknown_pajek_section_is_refused(read):
    with pytest.raises(ms.MultiscaleError, match="Line 2 starts the unknown section"):
        read("*Vertices 3\n*Edge\n1 2\n")


def test_a_name_that_a_spreadsheet_made_a_date_is_pointed_out(read):
    book = workbook(edges=[["source", "target"], ["TP53", datetime.datetime(2020, 9, 2)]])
    assert "1 name stored as a date" in read(book, "edges.xlsx").summary()
