"""Which rows are header, data or neither: each rule on tables where it must act, and where it must not."""

import pytest

from chunkviz import TableError
from tests.helpers.reading import SHOPS, read, skipped

TOWNS = "area,town,n,cost / N,a,11,2.5 / N,b,23,4.25 / {},34,6.75 / S,c,57,1.5 / S,d,19,8 / S,e,4,3.75 / {},80,13.25"


@pytest.mark.parametrize(
    ("text", "lines", "asks"),
    [
        (f"{SHOPS} / Total,50,1148.75", [5], False),
        (f"{SHOPS} / TOTAL:,50,382.92", [5], False),
        (f"{SHOPS} / Yhteensä,50,1148.75", [5], False),
        (f"{SHOPS} / Mean,16.7,382.9 / Median,12,130.5 / Min,7,41.25 / Max,31,977", [5, 6, 7, 8], False),
        (f"{SHOPS} / Total,50,1000", [], True),
        (f"{SHOPS} / Total,, / Dale,3,5", [], True),
        (f"{SHOPS} / Max Weber,3,5", [], False),
        (f"{SHOPS} / Total Fitness,9,80 / Total,59,1228.75", [6], True),
        ("shop,staff,sales / All shops,50,1148.75 / Ash,12,130.5 / Bay,7,41.25 / Cove,31,977", [2], False),
        (TOWNS.format("N total,", "S total,") + " / Grand total,,114,20", [4, 8, 9], False),
        (TOWNS.format("N,Subtotal", "S,Subtotal"), [4, 8], False),
        (TOWNS.format("N,", "S,"), [4, 8], False),
        (TOWNS.format("Pohjoinen,", "Etelä,"), [4, 8], False),
        ("month,n,cost / Jan,11,2.5 / Feb,23,4.25 / Mar,5,1.5 / Q1,39,8.25 / Apr,57,1.5 / May,2,3", [], True),
        ("size,a,b / S,128,256 / M,256,512 / L,384,768", [], True),
        ("year,n / 2021,14 / 2022,31 / 2023,8 / Total,53", [5], False),
        ("agg,k,loss / max,1,0.5 / min,3,0.3 / mean,2,0.4 / mean,7,0.9", [], False),
        ("agg,k,loss / sum,8,0.4 / last,8,0.5 / first,8,0.1 / max,8,0.5", [], True),
        ("agg,k,acc / last,1,0.7 / last,2,0.9 / sum,1,0.8 / sum,2,0.8", [], False),
        ("agg,k,acc / last,8,0.8 / first,8,0.9 / mean,8,0.85", [], True),
        ("agg,n / sum,1 / sum,2 / sum,3 / sum,6", [], False),
        ("grade,n / Poor,1 / Good,5 / Average,3 / Poor,2 / Good,9 / Average,8", [], False),
        ("name,a,b / Ann,1,2 / Bo,2,3 / Cy,3,5 / Di,6,10", [], False),
        ("name,a,b / Max marks,20,50 / Ann,11,42 / Bo,3,24 / Cy,15,9", [], True),
        ("name,a,b / Ann,absent,absent / Bo,3,4 / Cy,5,9", [], False),
        ("name,a,b / Ann,fehlend,verreist / Bo,3,4 / Cy,5,9 / Di,1,1 / Ed,7,2", [], True),
        ("name,a,b / Ann,1,2 / Bo,x,y / Cy,5,9 / Di,1,1 / Ed,7,2", [], False),
        ("name,a,b / Ann,1,2 / Bo,3,4 / Cy,5,9 / Maria de la Cruz,,", [], False),
        ("name,a,b / Ann,1,2 / Bo,3,4 / Cy,5,9 / Di,left the school,left the school", [], False),
        ("name,a,b / Ann,1,2 / Bo,3,4 / Cy,5,9 / new boy from Spain,,", [], True),
        ("name,a,b / ,-,- / Ann,1,2 / Bo,3,4", [2], False),
        ("name,a,b / ,kg,cm / Ann,1,2 / Bo,3,4", [2], False),
        (f"Report / {SHOPS} /  / * figures for May are estimates", [1, 7], False),
        (TOWNS.format("N,Samen", "S,Samen"), [4, 8], False),
        ("item,n,cost / North,34,6.75 / a,11,2.5 / b,23,4.25 / South,76,9.5 / c,57,1.5 / d,19,8", [2, 5], False),
        ("g,item,n / All,,221 / N,Total,134 / N,a,111 / N,b,23 / S,Total,87 / S,c,68 / S,d,19", [2, 3, 6], False),
        ("input,n,t / text,10,2 / image,20,3 / all,30,5 / none,0,0", [], True),
        ("size,a,b / m,x,x / s,3,4 / l,5,1 / m,2,9", [], False),
        ("Elev,a,b,c /  / Zed,holiday,trip,moved / Bo,3,4,1 / Cy,5,9,2", [], True),
        ("Name,Mark, / Ann,holiday,Back in May / Bo,3,Good / Cy,5,Weak / Di,1,Fair", [], True),
        ("method,time,memory / Proposed method,slow,huge / Greedy,3,4 / Exact,5,9", [], True),
        ("name,job,age / Ann,Student,secret / Bo,Cook,34 / Cy,Vet,59 / Di,Nurse,21", [], True),
        ("time,mem,acc / timeout,slow,bad / 1.2,30,0.8 / 1.5,41,0.7", [], True),
        ("fill,acc,f1 / knn,0.84,0.83 / zero,0.80,0.79 / mice,0.85,0.84 / drop,0.79,0.78 / mean,0.82,0.81", [], True),
        ("area,n,ill,rate / A,1234,111,9 / B,5678,222,3.9 / C,4321,456,10.6 / Wales,11233,789,7", [], True),
        ("area,n,ill,rate / A,1234,111,9 / B,5678,222,3.9 / C,4321,456,10.6 / Wales,11230,780,7", [], False),
        ("a,b / 1234,111 / 5678,222 / 4321,456 / 11233,789", [], True),
        ("a,b,c / 1e-05,0,0.1 / 3.2e-05,0.1,0 / 0,0.2,0.1 / 7.77777e-07,0,0", [], False),
        (f"{SHOPS} / Overall,17.0,383.0", [5], False),
        (f"{SHOPS} / Mean ± SD,16.7 ± 12.7,382.9 ± 516.4", [5], False),
        (f"{SHOPS} / All,20,400", [], True),
        (f"{SHOPS} / Mean,16.7,382.9 / Range,24,935.75", [5], True),
        (f"{SHOPS} / Dale,18,402.5 /  / Médiane,15,266.5 / Hajonta,10.36,421.77", [7, 8], False),
        (f"{SHOPS} / ---,---,--- / Total,50,1148.75", [5, 6], False),
        ("name,a,b / Ann,1,2 / Bo,3,4 / Cy,5,9 / *Zoe Berg,,", [], True),
        ("name,a,b / Punkte,20,50 / Ann,11,42 / Bo,3,24 / Cy,17,9 / Di,8,33 / Ed,19,41", [], True),
        ("name,a,b / Zed,20,40 / Ann,11,42 / Bo,3,24 / Cy,17,9 / Di,8,33 / Ed,19,41", [], False),
        ("run,v,f / a,1250,0.125 / b,2500,0.125 / c,1250,0.25 / d,2500,0.25 / e,1875,0.1875", [], False),
        ("dose,heat,count / spilt,cold,3 / 1,20,3 / 2,35,5 / 4,20,9", [], False),
        ("id,test,test / 17,fehlt,weg / 18,3,4 / 19,5,9 / 20,1,1", [], False),
        ("wage,age,hours /  / secret,secret,secret / 9.5,31,40 / 7,18,12", [], True),
        (f"{SHOPS} / Dale,18,402.5 / Keskiarvo,17,387.81", [6], False),
        ("run,heat,time,ph / a,140,22,6.5 / b,160,22,8.5 / c,140,28,8.5 / d,160,28,6.5 / mid,150,25,7.5", [], False),
        (f"{SHOPS} / Total,50,1148.75 / __________ / © The office", [5, 6, 7], False),
        ("part,n / length of arm,4 / width of chest,9 / Hips,2 /  / Figures may still change.", [6], False),
        ("team,a,b / USA,DNF,DSQ / GER,3,4 / FRA,5,1 / ITA,2,9", [], True),
        ("name,test,test / Ann,fehlt,weg / Bo,3,4 / Cy,5,9 / Di,1,1", [], True),
        ("name,a,b / ,gone,gone / Bo,3,4 / Cy,5,9 / Di,1,1", [], True),
        ("name,a,b / Ann,1,2 / Bo,3,4 / Cy,5,9 / Maria de los Angeles de la Cruz,,", [], True),
        ("day,rain / yyyy-mm-dd,mm / 2024-01-01,2.5 / 2024-01-02,7", [2], False),
        ("name,a,b / ,/20,/50 / Ann,1,2 / Bo,3,4", [2], False),
    ],
)
def test_a_row_goes_only_on_proof(text, lines, asks):
    table = read(text)
    assert skipped(table) == lines
    assert len(table) == len([line for line in text.split(" / ") if line]) - 1 - len(lines)
    assert bool(table.questions) == asks


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",fit,,test, / net,r2,mse,r2,mse / a,.9,.1,.8,.3 / b,.7,.2,.6,.5", "net|fit r2|fit mse|test r2|test mse"),
        ("Pupil,Test,Final / ,one,exam / Ann,1,7 / Bo,3,4 / Cy,9,2", "Pupil|Test one|Final exam"),
        (",x,x / ,mean,max / kind,, / a,1.5,2 / b,3.5,4", "kind|x mean|x max"),
        ("n,T,T,T,T / n,x,x,y,y / ,a,b,a,b / Ann,1,2,3,9 / Bo,7,1,5,2", "n|T x a|T x b|T y a|T y b"),
        ("age,hours,married / 39,2940,married / 35,2040,divorced / 33,693,married", "age|hours|married"),
        (",16.5,16.75,17.25 / 71,9,0,20 / 70,0,30,1 / 69,19,1,1 / 68,4,1,3", "column 1|16.5|16.75|17.25"),
        ("Class,7B,May /  / name,a,b / Ann,1,2 / Bo,3,7 / Cy,4,4", "name|a|b"),
        ("Year,2024,5 /  / name,a,b / Ann,1,2 / Bo,3,7 / Cy,4,4", "name|a|b"),
        ("name,a,b / Ann,absent,absent / Bo,ill,away / Cy,3,7 / Di,4,4 / Ed,1,9", "name|a|b"),
        ("Zed,, / Ann,1,2 / Bo,3,7 / Cy,4,4", "column 1|column 2|column 3"),
        ("Class,7B / Teacher,Ms Day /  / name,a,b / Ann,1,2 / Bo,3,7", "name|a|b"),
        ("Ann,absent,4 / Bo,3,4 / Cy,5,9 / Di,1,1", "column 1|column 2|column 3"),
        ("Ann,1,2 / Bo,gone,away / Cy,5,9 / Di,1,1 / Ed,8,3", "column 1|column 2|column 3"),
        ("pupil,1,2,3,4 / Ann,55,61,70,43 / Bo,38,49,90,77 / Cy,81,52,64,60", "pupil|1|2|3|4"),
        ("mD#kind,C#size,cD#ok / a,1,y / b,2,n / a,4,y", "kind|size|ok"),
        ("name,,exam, / Ann,1,2,3 / Bo,7,1,5 / Cy,4,4,9", "name|column 2|exam|column 4"),
        ("pupil,absent,late / Ann,1,2 / Bo,0,4 / Cy,3,1", "pupil|absent|late"),
        ("land,In,,Out, / ,2023,2024,2023,2024 / A,1,5,2,7 / B,9,3,4,4", "land|In 2023|In 2024|Out 2023|Out 2024"),
        ("China,1400,9600,17000 / Fiji,1,18,5 / Malta,1,1,17 / Nauru,2,1,1", "column 1|column 2|column 3|column 4"),
        (",fit,,test,, / net,r,e,r,e,cost / a,9,1,8,3,5 / b,7,2,6,5,8", "net|fit r|fit e|test r|test e|cost"),
        ("Title,blank / Origin,UV / Points,150 /  / nm,light / 300,0.9 / 302,0.4 / 304,0.7", "nm|light"),
        ("Compound,0.1,1,10,100 / C-1,97.9,92.1,55.6,13.3 / C-2,97.4,88.1,41.3,9.3", "Compound|0.1|1|10|100"),
        ("Name,trial /  / plot,low,high / AA,8,28 / AA,18,28 / AB,3,9", "plot|low|high"),
        ("id,Pet,,Age / ,Cat,Dog,Reply / 1,Cat,,4 / 2,,Dog,8 / 3,Cat,Dog,5", "id|Pet Cat|Pet Dog|Age Reply"),
        ("SetNo,Done,Q1 / Set No,Done,Fair? / {a},{b},{c} / 1,60,no / 2,90,no", "Set No|Done|Q1 Fair?"),
        ("# Faces of a regular solid / 0.5 0.1 7 / 0.2 0.9 3 / 1.5 0.4 4", "column 1|column 2|column 3"),
        ("# x y z / 0.5 0.1 7 / 0.2 0.9 3 / 1.5 0.4 4", "x|y|z"),
        ("Device,UV / Temp,25 / Runs,3 /  / nm,abs / 400,0.9 / 401,0.4 / 402,0.7", "nm|abs"),
        ("1.0,2.0,3.0 / 11.5,2.2,4.1 / 3.1,12.0,5.5 / 4.0,2.9,6.2 / 0.5,7.7,1.3", "column 1|column 2|column 3"),
        ("400,410,420 / 0.6,0.7,0.1 / 0.8,0.6,0.9 / 0.5,0.1,0.2 / 0.1,0.3,0.2", "400|410|420"),
        ("mass,len / 0.3,0.5,a / 0.9,0.2,b / 0.4,0.1,a", "mass|len|column 3"),
        ("text,spam / hello there,ham / buy now,spam / see you,ham / win cash,spam", "text|spam"),
        ("smoker,wed,age / smoker,wed,34 / never,single,51 / smoker,single,29", "smoker|wed|age"),
        ("city,score,score / A,1,2 / B,3,5 / C,4,1", "city|score|score (2)"),
        ("# name score / 1 Ann 7 / 2 Bo 1 / 3 Cy 4", "#|name|score"),
        ("0,1 / 0.25,0.5 / 0.75,0.1 / 0.3,0.9", "0|1"),
        ("Device,XR / ,a,b,c / 0,5,1,2 / 1,3,7,4", "column 1|a|b|c"),
        ("0,1 / 1,1 / 1,1 / 1,1 / 1,1", "column 1|column 2"),
    ],
)  # fmt: skip
def test_the_header_keeps_its_words_and_takes_no_data(text, names):
    assert "|".join(read(text).frame) == names


@pytest.mark.parametrize("rows", ["no,no / no,no / yes,yes / no,no / yes,yes", "0,1 / 0,1 / 0,1 / 1,0 / 0,1"])
def test_copies_of_a_first_row_are_not_the_header_again(rows):
    assert len(read(rows)) == 5
    assert len(read(f"jail,fine / {rows} / jail,fine / {rows}")) == 10


@pytest.mark.parametrize(
    ("first", "rows", "asks"),
    [("Name,Team", 12, False), ("Ann,Red", 13, True), ("Ann,Green", 12, True), ("100 Ann,Red", 13, True)],
)
def test_among_nothing_but_words_a_first_row_goes_only_on_a_clear_vote_or_with_a_question(first, rows, asks):
    table = read(f"{first} / " + " / ".join(map(",".join, zip("BCDEFGHIJKLM", ["Red", "Blue"] * 6, strict=True))))
    assert (len(table), bool(table.questions)) == (rows, asks)


def test_a_header_of_numbers_is_noted():
    assert "though it has numbers" in read("land,2019,2020 / A,1.5,2 / B,3,4").notes[0]


def test_one_doubt_gets_one_question():
    table = read("Gain,50 / Temp,21 /  / Probe,Light / A,0.9 / B,0.4 / C,0.7")
    assert [question.option for question in table.questions] == ["header"]


def test_a_refusal_that_may_come_from_the_header_asks_about_it():
    text = "Name,trial / Operator,Kim /  / Union,Wage,Trade / No,1.5,Cook / Yes,2.5,Nurse"
    with pytest.raises(TableError, match="3 fields") as refusal:
        read(text)
    assert list(read(text, **refusal.value.question.answered({}, "It is line 4")).frame) == ["Union", "Wage", "Trade"]


@pytest.mark.parametrize("at", [2, 150])
def test_an_overlong_line_is_shown_and_can_be_skipped_wherever_it_lies(at):
    text = " / ".join(["x,y", *(f"{n % 7},{n}.5" + ",see,note" * (n == at) for n in range(200))])
    with pytest.raises(TableError, match=f"4 fields on line {at + 2}") as refusal:
        read(text)
    assert at + 2 in [row.line for row in refusal.value.reading.raw_rows]
    assert read(text, **refusal.value.question.answered({}, "Skip that line")).frame.shape == (199, 2)


def test_a_doubled_tab_is_an_empty_cell_only_where_the_line_needs_one():
    assert read("1.5\t2\t3 / 4\t\t5\t6 / 7\t8\t9").frame.iloc[1].tolist() == [4, 5, 6]
    assert read("1.5\t2\t3 / 4\t\t6 / 7\t8\t9").frame.iloc[1].fillna(0).tolist() == [4, 0, 6]


@pytest.mark.parametrize(
    ("below", "asks"),
    [
        (" /  / grade,from / A,80 / B,60", True),
        (" /  / town,rooms,rent / Ely,3,900", True),
        (" /  / Dell,closed,closed / Eden,5,20", False),
        (" /  / South / Dell,4,7 / Eden,5,20", False),
    ],
)
def test_a_second_table_is_kept_and_asked_about(below, asks):
    text = SHOPS + " / Fen,9,12.5 / Glen,14,88 / Holm,3,410" + below
    table, rows = read(text), below.count(" / ") - 1
    found = [question for question in table.questions if "another table" in question.text]
    assert (len(table), len(found)) == (6 + rows, asks)
    for question in found:
        answered = [read(text, **question.answered({}, answer)) for answer in question.answers]
        assert [(len(each), len(each.questions)) for each in answered] == [(6 + rows, 0), (6, 0)]
