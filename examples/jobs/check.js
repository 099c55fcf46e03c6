// A hidden check: agents cannot read it. It shows how to write your own, since `sourced` catches these faults too.
import * as cheerio from "cheerio";

const tidy = (text) => text.replace(/\s+/g, " ").trim();

export default function check({ output, inputs }) {
  const $ = cheerio.load(inputs["page.html"]);
  const cards = new Map(
    $("#results .job-card")
      .toArray()
      .map((card) => [$(card).find("h3 a").attr("href"), tidy($(card).text())]),
  );

  return output.flatMap((job, index) => {
    const card = cards.get(job.url);
    if (!card) return `record ${index + 1}, url: it is not the link of a listing, as the page writes it`;
    const strays = ["title", "company", "location", "salary"].filter(
      (field) => job[field] && !card.includes(tidy(job[field])),
    );
    return strays.map((field) => `record ${index + 1}, ${field}: it belongs to another listing`);
  });
}
