// Parses, copies, visits and prints XML with tinyxml2, whose nodes and visitors are all virtual.
#include <cstdlib>
#include <map>
#include <string>
#include <tinyxml2.h>

struct Census : tinyxml2::XMLVisitor {
	std::map<std::string, long> counts;

	bool VisitEnter(const tinyxml2::XMLElement &element,
			const tinyxml2::XMLAttribute *) override
	{
		counts[element.Name()] += element.IntAttribute("id");
		return true;
	}
};

int main(int, char **argv)
{
	std::string text = "<all>";

	for (int i = 0; i < 2000; i++)
		text += "<item id='" + std::to_string(i) +
			"'><!-- note --><name>a &amp; b</name></item>";
	text += "</all>";
	for (int round = std::atoi(argv[1]); round > 0; round--) {
		tinyxml2::XMLDocument document, copy;
		tinyxml2::XMLPrinter printer;
		Census census;

		document.Parse(text.c_str());
		document.DeepCopy(&copy);
		copy.Accept(&census);
		copy.Print(&printer);
	}
}
