"""Each kind of file is read, and one that can't be gets its own answer."""

import asyncio
import os
from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pptx
import psutil
import pytest
import xlsxwriter
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from hustings.adapters.material import reader, worker
from hustings.adapters.material.kinds import kind_of
from hustings.adapters.material.parsing.office import read_compound, read_zip
from hustings.adapters.material.parsing.pdf import read_pdf
from hustings.adapters.material.parsing.pictures import read_picture
from hustings.bot.core.refusals import Code, Refusal
from hustings.bot.engine.material.items import MAX_BYTES, Quoted, Upload
from tests.support.clock import until
from tests.support.sample_files import pdf, picture, saved, upload, zipped

COMPOUND = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def workbook(fill):
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        fill(book)
    return file.getvalue()


def parsers():
    found = psutil.process_iter(["ppid", "cmdline"])  # one that has ended has no command line
    return [each for each in found if each.info["ppid"] == os.getpid() and worker._MAIN in (each.info["cmdline"] or ())]


async def test_a_pdf_keeps_its_pages_whatever_it_is_called(stage):
    read = await stage.host.reader.read(upload("file", pdf("预算是 40 万", None, "The end")))
    assert (read.name, read.kind, read.parts) == ("file", "pdf", ("预算是 40 万", "", "The end"))
    assert [Image.open(BytesIO(each)).size for each in read.pictures] == [(1176, 1568)]


def test_a_scan_gives_its_first_pages():
    found = read_pdf(pdf(*[None] * 11))
    assert (found.parts, len(found.pictures), found.unread_pages) == ([], 8, 3)


def test_a_form_has_what_was_typed_into_it():
    assert read_pdf(pdf("Name:", typed="Ann Lee")).parts[0].split() == ["Name:", "Ann", "Lee"]


def test_word_is_read_in_order_with_its_changes_accepted():
    document = docx.Document()
    paragraph = document.add_paragraph("It costs ")._element
    paragraph.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>30</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>40</w:t></w:r></w:ins>"))
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "城市"
    for (row, column), text in {(0, 2): "Cost", (1, 0): "a|b", (1, 2): "7"}.items():
        table.cell(row, column).text = text
    document.add_paragraph("After")
    assert read_zip(saved(document)).parts == ["It costs 40\n城市 |  | Cost\na¦b |  | 7\nAfter"]


def test_slides_have_their_groups_charts_and_notes():
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    slide.shapes.title.text = "计划"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "One\vTwo"
    chart = CategoryChartData()
    chart.categories = [date(2027, 1, 1), date(2027, 4, 1)]
    chart.add_series("Sales", [3, 4.5])
    slide.shapes.add_chart(XL_CHART_TYPE.LINE, 0, 0, 9, 9, chart)
    slide.notes_slide.notes_text_frame.text = "Say why"
    deck.slides.add_slide(deck.slide_layouts[6])
    assert read_zip(saved(deck)).parts == ["计划\nOne\nTwo\n | 2027-01-01 | 2027-04-01\nSales | 3 | 4.5\nSay why", ""]


def test_only_the_visible_sheets_are_read():
    def fill(book):
        sheet = book.add_worksheet("成本")
        sheet.write_row(0, 0, ["Rent", 1200, 0.1 + 0.2])
        sheet.write_datetime(2, 1, date(2027, 1, 14), book.add_format({"num_format": "dd/mm/yy"}))
        (hidden := book.add_worksheet("Pay")).write(0, 0, "secret")
        hidden.hide()

    assert read_zip(workbook(fill)).parts == ["# 成本\nRent | 1200 | 0.3\n | 2027-01-14"]


async def test_text_is_kept_as_it_was_written(stage):
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        read = await stage.host.reader.read(upload("a.csv", "BM;城市\r\n1,5;\x1b[31m北京\r\n".encode(encoding)))
        assert (read.kind, read.parts) == ("text", ("BM;城市\n1,5;北京",))
    assert (await stage.host.reader.read(Quoted("Ann", "Hello\x00"))).parts == ("Hello",)


def test_a_photograph_is_upright_and_small_with_no_metadata():
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "Maker"})
    (made,) = read_picture(picture((4000, 2000), "JPEG", exif=exif, comment="Maker", xmp=b"Maker")).pictures
    assert (Image.open(BytesIO(made)).size, b"Maker" in made) == ((784, 1568), False)


@pytest.mark.parametrize(("mode", "colour", "shade"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 2**15, 128), ("1", 0, 0)])
def test_a_picture_keeps_its_look(mode, colour, shade):
    (made,) = read_picture(picture(mode=mode, colour=colour)).pictures
    assert Image.open(BytesIO(made)).getpixel((5, 5)) == (shade,) * 3


def test_a_scrolling_screenshot_is_cut_and_not_shrunk():
    pieces = [Image.open(BytesIO(each)) for each in read_picture(picture((400, 4500))).pictures]
    assert [each.size for each in pieces] == [(400, 1540), (400, 1540), (400, 1500)]


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.pdf", b"Not found", Code.FILE_DAMAGED),
        ("a.csv", "城市,人口".encode("gbk"), Code.FILE_ENCODING),
        ("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0", Code.FILE_NEEDS_SAVING_AS),
        ("a.doc", rb"{\rtf1 Hello}", Code.FILE_NEEDS_SAVING_AS),
        ("a", b"\0\0\0\x18ftypisom\0\0\0\0hdlr\0\0\0\0\0\0\0\0vide", Code.FILE_IS_VIDEO),
        ("a", b"7z\xbc\xaf\x27\x1c\0", Code.FILE_IS_ARCHIVE),
        ("a.exe", b"MZ\x90\0\3\0", Code.FILE_KIND_UNKNOWN),
    ],
)
def test_what_is_refused_unopened(name, data, code):
    with pytest.raises(Refusal, match=code):
        kind_of(name, data)


@pytest.mark.parametrize(
    ("read", "make", "code"),
    [
        (read_pdf, lambda: pdf("Secret", locked=True), Code.FILE_ENCRYPTED),
        (read_pdf, lambda: pdf(*["Page"] * 301), Code.FILE_TOO_MANY_PAGES),
        (read_pdf, lambda: pdf("Cut short")[:60], Code.FILE_DAMAGED),
        (read_compound, lambda: COMPOUND + "EncryptedPackage\0".encode("utf-16-le"), Code.FILE_ENCRYPTED),
        (read_compound, lambda: COMPOUND + "WordDocument\0".encode("utf-16-le"), Code.FILE_NEEDS_SAVING_AS),
        (read_zip, lambda: zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), Code.FILE_NEEDS_SAVING_AS),
        (read_compound, lambda: COMPOUND + b"\x09\x08\x10\0" + bytes(16) + b"\x2f\0", Code.FILE_ENCRYPTED),
        (read_zip, lambda: zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), Code.FILE_ENCRYPTED),
        (read_zip, lambda: zipped({"word/notes.txt": "Hello"}), Code.FILE_IS_ARCHIVE),
        (read_picture, lambda: picture((9000, 9000), mode="1", colour=0), Code.FILE_TOO_HEAVY),
    ],
)
def test_what_a_parser_refuses(read, make, code):
    with pytest.raises(Refusal, match=code):
        read(make())


async def test_the_host_carries_on_after_bad_files(stage, refusal):
    with ZipFile(bomb := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "")
        with archive.open("word/document.xml", "w") as entry:
            entry.writelines([bytes(10**6)] * 201)

    def far_corners(book):
        (sheet := book.add_worksheet()).write("A1", 1)
        sheet.write("CV1000000", 2)

    assert await refusal(upload("bomb.docx", bomb.getvalue())) is Code.FILE_TOO_HEAVY
    assert await refusal(upload("sparse.xlsx", workbook(far_corners))) is Code.FILE_TOO_HEAVY
    assert await refusal(upload("cut.png", picture((400, 400))[:100])) is Code.FILE_DAMAGED
    assert await refusal(upload("blank.xlsx", workbook(lambda book: book.add_worksheet()))) is Code.FILE_HAS_NO_TEXT
    assert await refusal(upload("a.pdf", b"")) is await refusal(upload("a.txt", b" \n")) is Code.FILE_EMPTY
    assert await refusal(upload("a.txt", b"a" * 2_000_001)) is Code.FILE_TOO_MUCH_TEXT
    assert await refusal(upload("a.txt", bytes(MAX_BYTES + 1))) is Code.FILE_OVER_LIMIT
    assert await refusal(Upload("never fetched", pytest.fail, size=MAX_BYTES + 1)) is Code.FILE_OVER_LIMIT
    assert (await stage.finished(rounds=1)).verdict


async def test_a_parser_is_ended_at_either_cap(refusal, monkeypatch):
    for caps in (worker.Caps(0.001, 768), worker.Caps(30, 1)):
        monkeypatch.setattr(worker, "FILE_CAPS", caps)
        assert await refusal(upload("a.pdf", pdf("Hello"))) is Code.FILE_TOO_HEAVY
        assert parsers() == []


async def test_few_parsers_run_at_once_with_no_secrets_and_end_when_cancelled(stage, refusal, monkeypatch):
    os.environ["ANTHROPIC_API_KEY"] = "dummy-secret"
    monkeypatch.setattr(worker, "_MAIN", "tests.adapters.material.stuck_parser")
    monkeypatch.setattr(reader, "MOST_WAITING", 5)
    await stage.restart()
    reads = [asyncio.create_task(stage.host.reader.read(upload("a.pdf", pdf("Hello")))) for _ in range(5)]
    await until(lambda: len(parsers()) >= 2)
    assert await refusal(upload("a.txt", b"One more")) is Code.READER_BUSY
    assert ["dummy-secret" in str(each.environ()) for each in parsers()] == [False, False]
    for read in reads:
        read.cancel()
    await asyncio.gather(*reads, return_exceptions=True)
    await until(lambda: not parsers(), 10)  # uvloop kills one that is still starting, but doesn't wait for its end
