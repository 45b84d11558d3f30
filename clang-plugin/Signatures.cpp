#include "clang-plugin/Signatures.h"

#include "clang-plugin/shapes/KernelAttributes.h"
#include "clang-plugin/source/Diagnose.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/JSON.h"

using namespace clang;
namespace json = llvm::json;

namespace wavefold {
namespace {

class TypeTable {
public:
  explicit TypeTable(ASTContext &Context) : Context(Context) {}

  size_t numberOf(QualType Spelled) {
    QualType Type = Spelled.getCanonicalType().getAtomicUnqualifiedType();
    auto [Known, IsNew] = Numbers.try_emplace(Type.getTypePtr(), Rows.size());
    size_t Number = Known->second;
    if (IsNew) {
      Rows.emplace_back(nullptr);
      json::Object Row = describe(Type);
      Row["size"] = hasSize(Type) ? Context.getTypeSizeInChars(Type).getQuantity() : 0;
      Rows[Number] = std::move(Row);
    }
    return Number;
  }

  json::Array Rows;

private:
  static bool hasSize(QualType Type) {
    return !Type->isIncompleteType() && !Type->isFunctionType() && Type->isConstantSizeType();
  }

  json::Object describe(QualType Type) {
    auto Of = [&](StringRef Kind, QualType Element) {
      return json::Object{{"kind", Kind}, {"element", numberOf(Element)}};
    };
    if (!hasSize(Type))
      return json::Object{{"kind", "bytes"}};
    if (Type->isPointerType() || Type->isReferenceType())
      return Of("pointer", Type->getPointeeType());
    if (const auto *Array = Context.getAsArrayType(Type))
      return Of("array", Array->getElementType());
    if (const auto *Vector = Type->getAs<clang::VectorType>())
      return Of("array", Vector->getElementType());
    if (const auto *Complex = Type->getAs<ComplexType>())
      return Of("array", Complex->getElementType());
    if (const RecordDecl *Record = Type->getAsRecordDecl())
      return describe(*Record->getDefinition());
    if (Type->isBooleanType())
      return json::Object{{"kind", "choice"}, {"values", {0, 1}}};
    if (const auto *Enum = dyn_cast_or_null<EnumDecl>(Type->getAsTagDecl());
        Enum && !Enum->enumerators().empty()) {
      json::Array Values;
      for (const EnumConstantDecl *Each : Enum->enumerators())
        Values.push_back(Each->getInitVal().extOrTrunc(64).getSExtValue());
      return json::Object{{"kind", "choice"}, {"values", std::move(Values)}};
    }
    return json::Object{{"kind", Type->isBFloat16Type()       ? "bfloat"
                                 : Type->isRealFloatingType() ? "float"
                                 : Type->isIntegerType()      ? "integer"
                                                              : "bytes"}};
  }

  json::Object describe(const RecordDecl &Record) {
    // HIP's own types of 16-bit floats often hold just an integer.
    StringRef Name = Record.getName();
    if (llvm::is_contained({"hip_bfloat16", "__hip_bfloat16", "__hip_bfloat16_raw"}, Name))
      return json::Object{{"kind", "bfloat"}};
    if (Name == "__half" || Name == "__half_raw")
      return json::Object{{"kind", "float"}};

    const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
    json::Array Fields;
    auto Add = [&](int64_t Offset, QualType Type) {
      Fields.push_back(json::Object{{"offset", Offset}, {"type", numberOf(Type)}});
    };
    if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
            !Base.isVirtual() && !Part->isEmpty())
          Add(Layout.getBaseClassOffset(Part).getQuantity(), Base.getType());
    for (const FieldDecl *Field : Record.fields())
      if (!Field->isBitField() && !Field->isZeroSize(Context))
        Add(Layout.getFieldOffset(Field->getFieldIndex()) / 8, Field->getType());
    return json::Object{{"kind", "record"}, {"fields", std::move(Fields)}};
  }

  ASTContext &Context;
  llvm::DenseMap<const clang::Type *, size_t> Numbers;
};

class SignatureFinder {
public:
  explicit SignatureFinder(ASTContext &Context)
      : Context(Context), Types(Context), Mangler(Context.createMangleContext()) {}

  void visit(const Decl *D) {
    if (!Seen.insert(D).second || D->isInvalidDecl())
      return;
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D))
      visitEach(Template->specializations());
    else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D))
      visitEach(Template->specializations());
    else if (const auto *Template = dyn_cast<VarTemplateDecl>(D))
      visitEach(Template->specializations());
    else if (D->isTemplated())
      return;
    else if (const auto *Function = dyn_cast<FunctionDecl>(D))
      addKernel(*Function);
    else if (const auto *Variable = dyn_cast<VarDecl>(D))
      addVariable(*Variable);
    else if (const auto *Scope = dyn_cast<DeclContext>(D))
      visitEach(Scope->decls());
  }

  json::Value finish() {
    return json::Object{{"types", std::move(Types.Rows)},
                        {"kernels", std::move(Kernels)},
                        {"variables", std::move(Variables)}};
  }

private:
  template <class Range> void visitEach(Range &&Declarations) {
    for (const Decl *Each : Declarations)
      visit(Each);
  }

  std::string symbolOf(GlobalDecl Which) const {
    const auto &Named = *cast<NamedDecl>(Which.getDecl());
    if (!Mangler->shouldMangleDeclName(&Named))
      return Named.getNameAsString();
    std::string Symbol;
    llvm::raw_string_ostream Out(Symbol);
    Mangler->mangleName(Which, Out);
    return json::fixUTF8(Symbol);
  }

  void addKernel(const FunctionDecl &Function) {
    const FunctionDecl *Kernel = Function.getDefinition();
    if (!Kernel || !isKernel(*Kernel))
      return;
    json::Array Parameters;
    for (const ParmVarDecl *Each : Kernel->parameters())
      Parameters.push_back(json::Object{{"name", Each->getNameAsString()},
                                        {"type", Types.numberOf(Each->getType())}});
    BlockShape Shape = declaredShape(*Kernel, Context.getTargetInfo().getGridValue().GV_Warp_Size);
    Kernels[symbolOf(Kernel)] = json::Object{{"parameters", std::move(Parameters)},
                                             {"block", json::Array(Shape.Size)},
                                             {"x_multiple", Shape.XMultiple}};
  }

  /// One that is given no value is there for the host to fill.
  void addVariable(const VarDecl &Variable) {
    const Expr *Value = Variable.getAnyInitializer();
    const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Value);
    if ((Variable.hasAttr<CUDADeviceAttr>() || Variable.hasAttr<CUDAConstantAttr>()) &&
        (!Value || (Construction && Construction->getConstructor()->isTrivial() &&
                    Construction->getNumArgs() == 0)))
      Variables[symbolOf(&Variable)] = Types.numberOf(Variable.getType());
  }

  ASTContext &Context;
  TypeTable Types;
  std::unique_ptr<MangleContext> Mangler;
  llvm::DenseSet<const Decl *> Seen;
  json::Object Kernels, Variables;
};

class SignatureWriter : public ASTConsumer {
public:
  explicit SignatureWriter(std::string Path) : Path(std::move(Path)) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (Context.getDiagnostics().hasErrorOccurred())
      return;
    SignatureFinder Finder(Context);
    Finder.visit(Context.getTranslationUnitDecl());
    if (llvm::Error Problem = llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
          Out << Finder.finish();
          return llvm::Error::success();
        }))
      reportError(Context.getDiagnostics(), {}, toString(std::move(Problem)));
  }

private:
  std::string Path;
};

} // namespace

std::unique_ptr<ASTConsumer> createSignatureWriter(std::string Path) {
  return std::make_unique<SignatureWriter>(std::move(Path));
}

} // namespace wavefold
