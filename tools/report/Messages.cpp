#include "tools/report/Messages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace wavefold::report {

std::string Message::str() const {
  return File.empty() ? Text : File + ":" + utostr(Line) + ": " + Text;
}

/// Reads "FILE:LINE:COLUMN: ", whose column the user may have turned off.
static void readPlace(StringRef Place, Message &Found) {
  static const Regex WithColumn("^(.*):([0-9]+):[0-9]+: $"), WithoutColumn("^(.*):([0-9]+): $");
  SmallVector<StringRef, 3> Parts;
  if ((WithColumn.match(Place, &Parts) || WithoutColumn.match(Place, &Parts)) &&
      to_integer(Parts[2], Found.Line) && Found.Line)
    Found.File = Parts[1];
}

std::vector<Message> parseMessages(StringRef Printed) {
  std::vector<Message> Messages;
  for (StringRef Line : split(Printed, '\n')) {
    Message Found;
    auto [Place, Text] = Line.split("warning: ");
    // A check ends with its tag, and a pass starts with the plugin's name.
    Found.IsWarning = Text.contains(" [wavefold-") || Text.contains("wavefold: ");
    if (!Found.IsWarning) {
      std::tie(Place, Text) = Line.split("remark: ");
      if (!Text.starts_with("shapes: "))
        continue;
      Text.consume_back(" [-Rpass=wavefold]");
    }
    Found.Text = Text;
    readPlace(Place, Found);
    Messages.push_back(std::move(Found));
  }
  return Messages;
}

std::string withoutRemarks(StringRef Printed) {
  SmallVector<StringRef> Lines(split(Printed, '\n'));
  erase_if(Lines, [](StringRef Line) { return Line.contains("remark: "); });
  return join(Lines, "\n");
}

} // namespace wavefold::report
