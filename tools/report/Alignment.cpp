#include "tools/report/Alignment.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace wavefold::report {
namespace {

/// "v_add_u32 v1, s[2:3], 4" --> "v_add_u32 v, s, 4".
std::string withoutNumbering(StringRef Line) {
  std::string Plain;
  while (!Line.empty()) {
    bool StartsWord = Plain.empty() || (!isAlnum(Plain.back()) && Plain.back() != '_');
    bool IsRegister = StartsWord && Line.size() > 1 && is_contained({'v', 's', 'a'}, Line[0]) &&
                      (isDigit(Line[1]) || Line[1] == '[');
    size_t Kept = Line.starts_with(".LBB") ? strlen(".LBB") : 1;
    Plain += Line.take_front(Kept);
    Line = Line.drop_front(Kept);
    if (IsRegister || Kept > 1)
      Line = Line.ltrim("0123456789[:]_");
  }
  return Plain;
}

/// A number of lines in each listing.
struct Position {
  size_t Left = 0, Right = 0;
};

/// Myers' search for the fewest lines to drop and add. To bound its time and memory, it settles for
/// the path that has come furthest after MaxEdits, and goes on from there.
class Matcher {
public:
  Matcher(ArrayRef<std::string> LeftLines, ArrayRef<std::string> RightLines) {
    StringMap<unsigned> Numbers;
    auto NumberOf = [&](StringRef Line) {
      return Numbers.try_emplace(withoutNumbering(Line), Numbers.size()).first->second;
    };
    transform(LeftLines, std::back_inserter(Left), NumberOf);
    transform(RightLines, std::back_inserter(Right), NumberOf);
  }

  std::vector<Position> findMatches() {
    std::vector<Position> Matches;
    for (Position From; From.Left < Left.size() && From.Right < Right.size();) {
      const Path *Best = search(From);
      From = Best->End;
      size_t Known = Matches.size();
      for (const Path *Part = Best; Part; Part = Part->Before)
        for (size_t Back = 1; Back <= Part->Matching; ++Back)
          Matches.push_back({Part->End.Left - Back, Part->End.Right - Back});
      std::reverse(Matches.begin() + Known, Matches.end());
    }
    return Matches;
  }

private:
  static constexpr size_t MaxEdits = 600;

  /// The path Before, one edit, and then a run of matching lines.
  struct Path {
    const Path *Before = nullptr;
    Position End;
    size_t Matching = 0;

    size_t length() const { return End.Left + End.Right; }
  };

  Path follow(const Path *Before, Position From) const {
    Path Next{Before, From};
    for (Position &At = Next.End;
         At.Left < Left.size() && At.Right < Right.size() && Left[At.Left] == Right[At.Right];
         ++At.Left, ++At.Right)
      ++Next.Matching;
    return Next;
  }

  /// Edits may run past the end of one listing, where nothing matches.
  const Path *search(Position From) {
    Paths.assign(1, {follow(nullptr, From)});
    while (true) {
      ArrayRef<Path> Last = Paths.back();
      for (const Path &Each : Last)
        if (Each.End.Left >= Left.size() && Each.End.Right >= Right.size())
          return &Each;
      if (Paths.size() > MaxEdits)
        return max_element(Last, [](auto &A, auto &B) { return A.length() < B.length(); });

      std::vector<Path> Next;
      for (size_t Drops = 0; Drops <= Last.size(); ++Drops) {
        bool Adds =
            Drops == 0 || (Drops < Last.size() && Last[Drops].End.Left > Last[Drops - 1].End.Left);
        const Path &Before = Last[Adds ? Drops : Drops - 1];
        Next.push_back(follow(&Before, {Before.End.Left + !Adds, Before.End.Right + Adds}));
      }
      Paths.push_back(std::move(Next));
    }
  }

  std::vector<unsigned> Left, Right;
  /// The longest path for each number of edits, and each number of those that drop a line.
  std::vector<std::vector<Path>> Paths;
};

} // namespace

std::vector<AlignedRow> align(ArrayRef<std::string> Left, ArrayRef<std::string> Right) {
  std::vector<AlignedRow> Rows;
  Position At;
  auto AddUnmatched = [&](Position Until) {
    while (At.Left < Until.Left || At.Right < Until.Right)
      Rows.push_back({At.Left < Until.Left ? StringRef(Left[At.Left++]) : "",
                      At.Right < Until.Right ? StringRef(Right[At.Right++]) : "", false});
  };
  for (Position Match : Matcher(Left, Right).findMatches()) {
    AddUnmatched(Match);
    Rows.push_back({Left[At.Left++], Right[At.Right++], true});
  }
  AddUnmatched({Left.size(), Right.size()});
  return Rows;
}

} // namespace wavefold::report
