"""Writes the made-up invoices in invoices/, in four formats.

Needs reportlab, python-docx, openpyxl and Pillow, and the DejaVu fonts.
On Debian: apt install python3-reportlab python3-docx python3-openpyxl python3-pil fonts-dejavu-core
"""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import docx
import openpyxl
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import Paragraph, SimpleDocTemplate, Spacer, Table

FOLDER = Path(__file__).parent / "invoices"
HEAD = ["Description", "Quantity", "Unit price", "Amount"]
VAT = 0.2


@dataclass
class Invoice:
    supplier: str
    number: str
    issued: date
    days_to_pay: int
    lines: list[tuple[str, int, float]]

    def facts(self):
        due = self.issued + timedelta(self.days_to_pay)
        return [["Invoice number", self.number], ["Invoice date", self.issued], ["Due date", due], ["Bill to", "Quayside Bakery"]]

    def table(self):
        rows = [[name, quantity, price, quantity * price] for name, quantity, price in self.lines]
        net = sum(row[-1] for row in rows)
        tax = round(net * VAT, 2)
        sums = [("Subtotal", net), ("VAT 20%", tax), ("Total due (EUR)", round(net + tax, 2))]
        return [HEAD, *rows, *([name, None, None, amount] for name, amount in sums)]


def shown(rows):
    return [[f"{cell:,.2f}" if isinstance(cell, float) else str(cell or "") for cell in row] for row in rows]


def write_pdf(invoice, path):
    style = [("ALIGN", (1, 0), (-1, -1), "RIGHT"), ("LINEBELOW", (0, 0), (-1, 0), 0.5, "black")]
    SimpleDocTemplate(str(path), pagesize=A4, invariant=True).build([
        Paragraph(invoice.supplier, getSampleStyleSheet()["Heading1"]),
        Table(shown(invoice.facts()), hAlign="LEFT"),
        Spacer(0, 24),
        Table(shown(invoice.table()), colWidths=[210, 70, 80, 80], style=style, hAlign="LEFT"),
    ])


def write_docx(invoice, path):
    document = docx.Document()
    document.add_heading(invoice.supplier)
    for name, value in shown(invoice.facts()):
        document.add_paragraph(f"{name}: {value}")
    table = document.add_table(0, len(HEAD), style="Table Grid")
    for row in shown(invoice.table()):
        for cell, text in zip(table.add_row().cells, row):
            cell.text = text
    document.save(path)


def write_xlsx(invoice, path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.title = "Invoice"
    for row in [[invoice.supplier], [], *invoice.facts(), [], *invoice.table()]:
        sheet.append(row)
    for cell in (*sheet["C"], *sheet["D"]):
        cell.number_format = "#,##0.00"
    for column, width in zip("ABCD", (34, 18, 12, 12)):
        sheet.column_dimensions[column].width = width
    workbook.save(path)


def write_png(invoice, path):
    """A sheet of paper as a scanner sees it: grey, and not quite straight."""
    page = Image.new("L", (1400, 1000), 245)
    pen = ImageDraw.Draw(page)
    font = ImageFont.truetype("DejaVuSans.ttf", 30)
    pen.text((80, 70), invoice.supplier, 20, ImageFont.truetype("DejaVuSans-Bold.ttf", 46))
    for index, (name, value) in enumerate(shown(invoice.facts())):
        pen.text((80, 170 + 50 * index), f"{name}: {value}", 20, font)
    for index, (name, *figures) in enumerate(shown(invoice.table())):
        pen.text((80, 440 + 60 * index), name, 20, font)
        for right, figure in zip((860, 1090, 1320), figures):
            pen.text((right, 440 + 60 * index), figure, 20, font, anchor="ra")
    page.rotate(0.4, Image.BICUBIC, fillcolor=245).save(path, optimize=True)


INVOICES = {
    "flour.pdf": Invoice("Tidewater Mills", "TM-20931", date(2026, 3, 2), 30, [("Strong white flour, 25 kg", 60, 21.40), ("Rye flour, 25 kg", 12, 26.75)]),
    "dairy.pdf": Invoice("Upper Meadow Dairy", "2026/0417", date(2026, 3, 9), 14, [("Unsalted butter, 10 kg", 9, 78.20), ("Whole milk, 20 l", 14, 19.10)]),
    "oven-repair.pdf": Invoice("Kiln & Flue Services", "KF-5528", date(2026, 3, 18), 7, [("Emergency call-out", 1, 180.00), ("Deck oven burner", 2, 1145.50), ("Labour, per hour", 6, 64.00)]),
    "packaging.docx": Invoice("Foldwell Packaging", "INV-88012", date(2026, 3, 11), 30, [("Paper bags, box of 1,000", 8, 31.90), ("Cake boxes, pack of 100", 5, 42.35)]),
    "laundry.xlsx": Invoice("Bluebell Linen Hire", "BL-3307", date(2026, 3, 27), 21, [("Aprons, weekly service", 4, 28.50), ("Oven cloths, weekly service", 4, 11.25)]),
    "eggs.png": Invoice("Hollow Lane Farm", "HL-1164", date(2026, 3, 23), 10, [("Eggs, tray of 30", 45, 6.80), ("Honey, 3 kg", 4, 27.50)]),
}
WRITERS = {".pdf": write_pdf, ".docx": write_docx, ".xlsx": write_xlsx, ".png": write_png}

FOLDER.mkdir(exist_ok=True)
for name, invoice in INVOICES.items():
    WRITERS[Path(name).suffix](invoice, FOLDER / name)
