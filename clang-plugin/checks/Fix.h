// Builds the edits for one finding, and gives up where a macro or an #if leaves no safe edit.
#pragma once

#include "clang-plugin/checks/MacroUses.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/AST/TypeLoc.h"

namespace wavefold {

struct Edit {
  /// Characters of a file; End is past the last.
  clang::SourceLocation Begin, End;
  std::string Text;

  bool operator==(const Edit &Other) const {
    return Begin == Other.Begin && End == Other.End && Text == Other.Text;
  }
};

class Fix {
public:
  Fix(const clang::ASTContext &Context, const MacroUses &Macros)
      : Context(Context), Macros(Macros) {}

  Fix &replace(clang::SourceRange Tokens, const llvm::Twine &Text) {
    return replaceAround(Tokens, {}, {Text.str()});
  }
  /// Leaves the operands in \p Kept as they are written, for other fixes to edit, and replaces
  /// the text before, between and after them. Comments in that text stay.
  Fix &replaceAround(clang::SourceRange Tokens, llvm::ArrayRef<const clang::Expr *> Kept,
                     llvm::ArrayRef<std::string> Texts);
  /// Replaces an expression of some integer type by \p Text, whose type is unsigned.
  Fix &replaceByUnsigned(const clang::Expr &E, const llvm::Twine &Text);
  Fix &replaceType(clang::TypeLoc Written, const llvm::Twine &Text);
  /// Replaces a constant, even one that a macro stands for.
  Fix &replaceConstant(const clang::Expr &E, const llvm::Twine &Text);
  /// Replaces some of a call's own text, even where the call is written in a macro's body.
  Fix &replacePart(const clang::CallExpr &Call, clang::SourceRange Tokens, const llvm::Twine &Text);
  Fix &wrapPart(const clang::CallExpr &Call, clang::SourceRange Tokens, const llvm::Twine &Before,
                const llvm::Twine &After);
  /// Puts \p Text before a statement, or an expression that stands for one. With \p OnOwnLine, a statement
  /// that starts a line keeps that line to itself.
  Fix &insertBefore(const clang::Stmt &Next, const llvm::Twine &Text, bool OnOwnLine);
  /// Replaces one token where it is written, which may be in a macro's body.
  Fix &replaceToken(clang::SourceLocation Token, const llvm::Twine &Text);
  bool editsMacro() const { return EditsMacro && !Abandoned; }
  void abandon() { Abandoned = true; }
  bool isAbandoned() const { return Abandoned; }

  /// All of them or none.
  llvm::ArrayRef<Edit> edits() const {
    return Abandoned ? llvm::ArrayRef<Edit>() : llvm::ArrayRef(Edits);
  }

private:
  bool isWrittenInPlace(clang::SourceLocation Where) const;
  clang::CharSourceRange inFile(clang::SourceRange Tokens) const;
  clang::CharSourceRange partOf(const clang::CallExpr &Call, clang::SourceRange Tokens);
  void add(clang::SourceLocation Begin, clang::SourceLocation End, llvm::StringRef Text);

  const clang::ASTContext &Context;
  const MacroUses &Macros;
  llvm::SmallVector<Edit, 3> Edits;
  bool Abandoned = false, EditsMacro = false;
};

} // namespace wavefold
