// Ray tracing, ray queries and hit objects.
#include "core/host/validate/instructions/families.h"

static bool check_variable(validator* v, spvp_inst inst, uint32_t index, SpvStorageClass outgoing,
                           SpvStorageClass incoming) {
  spvp_inst value = spvp_operand(v->m, inst, index);
  SpvStorageClass storage = spvp_storage_class(v->m, spvp_type_of(v->m, value));
  return REQUIRE(v, inst, is_variable(v->m, value) && (storage == outgoing || storage == incoming),
                 "storage-class", "%s must be a variable in %s%s%s storage",
                 operand_label(v, inst, index), enumerant_name(v, OPERAND_StorageClass, outgoing),
                 incoming == outgoing ? "" : " or ",
                 incoming == outgoing ? "" : enumerant_name(v, OPERAND_StorageClass, incoming));
}

// An instruction has one operand of these kinds: the last, not counting reordering hints.
static uint32_t last_required(const validator* v, spvp_inst inst) {
  return grammar_opcode(v->grammar, spvp_opcode(v->m, inst))->plain_min - 1U;
}

static bool check_payload(validator* v, spvp_inst inst) {
  return check_variable(v, inst, last_required(v, inst), SpvStorageClassRayPayloadKHR,
                        SpvStorageClassIncomingRayPayloadKHR);
}

static bool check_callable_data(validator* v, spvp_inst inst) {
  return check_variable(v, inst, 1, SpvStorageClassCallableDataKHR,
                        SpvStorageClassIncomingCallableDataKHR);
}

static bool check_attributes(validator* v, spvp_inst inst) {
  bool is_nv =
      spvp_opcode(v->m, spvp_pointee(v->m, operand_type(v->m, inst, 0))) == SpvOpTypeHitObjectNV;
  SpvStorageClass storage =
      is_nv ? SpvStorageClassHitObjectAttributeNV : SpvStorageClassHitObjectAttributeEXT;
  return check_variable(v, inst, last_required(v, inst), storage, storage);
}

static bool check_hint(validator* v, spvp_inst inst) {
  return REQUIRE(v, inst, spvp_operand_count(v->m, inst) != last_required(v, inst) + 2,
                 "operand-count", "Hint and Bits must be given together");
}

static bool check_hinted_payload(validator* v, spvp_inst inst) {
  return check_payload(v, inst) && check_hint(v, inst);
}

static bool check_flags(validator* v, spvp_inst inst, uint32_t index) {
  uint64_t flags = 0;
  known_integer(v->m, spvp_operand(v->m, inst, index), &flags);
  return !(flags & SpvRayFlagsForceOpacityMicromap2StateEXTMask) ||
         require_capability(v, inst, SpvCapabilityRayTracingOpacityMicromapEXT,
                            "the ForceOpacityMicromap2State flag");
}

static bool check_query(validator* v, spvp_inst inst) {
  spvp_inst query = spvp_operand(v->m, inst, 0);
  SpvOp opcode = spvp_opcode(v->m, query);
  return REQUIRE(v, inst,
                 is_variable(v->m, query) || opcode == SpvOpFunctionParameter ||
                     opcode == SpvOpAccessChain || opcode == SpvOpInBoundsAccessChain,
                 "ray-query", "the query must be a variable, a parameter or an access chain");
}

static bool check_query_start(validator* v, spvp_inst inst) {
  return check_query(v, inst) && check_flags(v, inst, 2);
}

static bool check_trace(validator* v, spvp_inst inst) {
  return check_payload(v, inst) && check_flags(v, inst, 1);
}

static bool check_structure_address(validator* v, spvp_inst inst) {
  return expect_64_bits(v, inst, 0);
}

enum { TRACERS = STAGE_RAY_GENERATION | STAGE_CLOSEST_HIT | STAGE_MISS };

#define STRUCTURE TYPE(AccelerationStructureKHR)
#define QUERY (POINTER_TO | TYPE(RayQueryKHR))
#define TRANSFORM (MATRIX_OF(4) | FLOAT32X3)
// The origin, the nearest distance, the direction and the farthest distance.
#define RAY FLOAT32X3, FLOAT32, FLOAT32X3, FLOAT32
// With the flags, the cull mask, the table's offset and stride, and the miss index.
#define TRACE STRUCTURE, INT32, INT32, INT32, INT32, INT32, RAY
#define OBJECT_TRACE STRUCTURE, INT32, INT32, UINT32, UINT32, UINT32, RAY
// The instance, primitive, geometry and kind.
#define HIT STRUCTURE, INT32, INT32, INT32, UINT32

#define ASK(name, result) \
  SIGNATURE(SpvOpRayQuery##name, check_query, result, QUERY, INT32 | CONSTANT)
#define ASK_HIT(name, result) ASK(GetIntersection##name, result)
#define OBJECT_IN(stages, vendor, name, more, result, ...)                                      \
  SIGNATURE_IN(stages, SpvOp##name##vendor, more, result, POINTER_TO | TYPE(HitObject##vendor), \
               __VA_ARGS__)
#define OBJECT(vendor, name, more, ...) \
  OBJECT_IN(TRACERS, vendor, HitObject##name, more, ANY, __VA_ARGS__)
#define GET(vendor, name, result) OBJECT_IN(TRACERS, vendor, HitObject##name, NULL, result, ANY)
#define GET_BOTH(name, result) GET(NV, name, result) GET(EXT, name, result)
#define REORDER(vendor, name, more, ...) \
  OBJECT_IN(STAGE_RAY_GENERATION, vendor, name, more, ANY, __VA_ARGS__, INT32, INT32)

static const signature* query_signature(SpvOp opcode) {
  switch (opcode) {
    SIGNATURE(SpvOpRayQueryInitializeKHR, check_query_start, ANY, QUERY, STRUCTURE, INT32, INT32,
              RAY)
    SIGNATURE(SpvOpRayQueryGenerateIntersectionKHR, check_query, ANY, QUERY, FLOAT32)
    ASK(TerminateKHR, ANY)
    ASK(ConfirmIntersectionKHR, ANY)
    ASK(ProceedKHR, ONE_BOOL)
    ASK(GetRayTMinKHR, FLOAT32)
    ASK(GetRayFlagsKHR, INT32)
    ASK(GetWorldRayDirectionKHR, FLOAT32X3)
    ASK(GetWorldRayOriginKHR, FLOAT32X3)
    ASK(IsSphereHitNV, ONE_BOOL)
    ASK(IsLSSHitNV, ONE_BOOL)
    ASK_HIT(TypeKHR, INT32)
    ASK_HIT(InstanceCustomIndexKHR, INT32)
    ASK_HIT(InstanceIdKHR, INT32)
    ASK_HIT(InstanceShaderBindingTableRecordOffsetKHR, INT32)
    ASK_HIT(GeometryIndexKHR, INT32)
    ASK_HIT(PrimitiveIndexKHR, INT32)
    ASK_HIT(ClusterIdNV, INT32)
    ASK_HIT(TKHR, FLOAT32)
    ASK_HIT(SphereRadiusNV, FLOAT32)
    ASK_HIT(LSSHitValueNV, FLOAT32)
    ASK_HIT(BarycentricsKHR, FLOAT32X2)
    ASK_HIT(FrontFaceKHR, ONE_BOOL)
    ASK_HIT(CandidateAABBOpaqueKHR, ONE_BOOL)
    ASK_HIT(ObjectRayDirectionKHR, FLOAT32X3)
    ASK_HIT(ObjectRayOriginKHR, FLOAT32X3)
    ASK_HIT(SpherePositionNV, FLOAT32X3)
    ASK_HIT(ObjectToWorldKHR, TRANSFORM)
    ASK_HIT(WorldToObjectKHR, TRANSFORM)
    ASK_HIT(TriangleVertexPositionsKHR, ARRAY_OF(3) | FLOAT32X3)
    ASK_HIT(LSSPositionsNV, ARRAY_OF(2) | FLOAT32X3)
    ASK_HIT(LSSRadiiNV, ARRAY_OF(2) | FLOAT32)
    default:
      return NULL;
  }
}

static const signature* hit_object_signature(SpvOp opcode) {
  switch (opcode) {
    GET_BOTH(IsEmpty, ONE_BOOL)
    GET_BOTH(IsHit, ONE_BOOL)
    GET_BOTH(IsMiss, ONE_BOOL)
    GET_BOTH(GetHitKind, INT32)
    GET_BOTH(GetPrimitiveIndex, INT32)
    GET_BOTH(GetGeometryIndex, INT32)
    GET_BOTH(GetInstanceId, INT32)
    GET_BOTH(GetInstanceCustomIndex, INT32)
    GET_BOTH(GetShaderBindingTableRecordIndex, INT32)
    GET_BOTH(GetCurrentTime, FLOAT32)
    GET_BOTH(GetRayTMin, FLOAT32)
    GET_BOTH(GetRayTMax, FLOAT32)
    GET_BOTH(GetObjectRayOrigin, FLOAT32X3)
    GET_BOTH(GetObjectRayDirection, FLOAT32X3)
    GET_BOTH(GetWorldRayOrigin, FLOAT32X3)
    GET_BOTH(GetWorldRayDirection, FLOAT32X3)
    GET_BOTH(GetWorldToObject, TRANSFORM)
    GET_BOTH(GetObjectToWorld, TRANSFORM)
    GET_BOTH(GetShaderRecordBufferHandle, INT | W32 | VEC2)
    GET_BOTH(RecordEmpty, ANY)
    GET(EXT, GetRayFlags, INT32)
    GET(EXT, GetIntersectionTriangleVertexPositions, ARRAY_OF(3) | FLOAT32X3)
    GET(NV, GetClusterId, INT32)
    GET(NV, GetSpherePosition, FLOAT32X3)
    GET(NV, GetSphereRadius, FLOAT32)
    GET(NV, GetLSSPositions, ARRAY_OF(2) | FLOAT32X3)
    GET(NV, GetLSSRadii, ARRAY_OF(2) | FLOAT32)
    GET(NV, IsSphereHit, ONE_BOOL)
    GET(NV, IsLSSHit, ONE_BOOL)

    OBJECT(NV, GetAttributes, check_attributes, ANY)
    OBJECT(EXT, GetAttributes, check_attributes, ANY)
    OBJECT(NV, ExecuteShader, check_payload, ANY)
    OBJECT(EXT, ExecuteShader, check_payload, ANY)
    OBJECT(NV, TraceRay, check_payload, OBJECT_TRACE)
    OBJECT(EXT, TraceRay, check_payload, OBJECT_TRACE)
    OBJECT(NV, TraceRayMotion, check_payload, OBJECT_TRACE, FLOAT32)
    OBJECT(EXT, TraceRayMotion, check_payload, OBJECT_TRACE, FLOAT32)
    OBJECT(NV, RecordHit, check_attributes, HIT, UINT32, UINT32, RAY)
    OBJECT(NV, RecordHitMotion, check_attributes, HIT, UINT32, UINT32, RAY, FLOAT32)
    OBJECT(NV, RecordHitWithIndex, check_attributes, HIT, UINT32, RAY)
    OBJECT(NV, RecordHitWithIndexMotion, check_attributes, HIT, UINT32, RAY, FLOAT32)
    OBJECT(NV, RecordMiss, NULL, UINT32, RAY)
    OBJECT(NV, RecordMissMotion, NULL, UINT32, RAY, FLOAT32)
    OBJECT(EXT, RecordMiss, NULL, INT32, UINT32, RAY)
    OBJECT(EXT, RecordMissMotion, NULL, INT32, UINT32, RAY, FLOAT32)
    OBJECT(EXT, RecordFromQuery, check_attributes, QUERY, INT32, ANY, INT32)
    OBJECT(EXT, SetShaderBindingTableRecordIndex, NULL, INT32)

    OBJECT_IN(STAGE_RAY_GENERATION, NV, ReorderThreadWithHitObject, check_hint, ANY, INT32, INT32)
    OBJECT_IN(STAGE_RAY_GENERATION, EXT, ReorderThreadWithHitObject, check_hint, ANY, INT32, INT32)
    REORDER(EXT, HitObjectReorderExecuteShader, check_hinted_payload, ANY)
    REORDER(EXT, HitObjectTraceReorderExecute, check_hinted_payload, OBJECT_TRACE, ANY)
    REORDER(EXT, HitObjectTraceMotionReorderExecute, check_hinted_payload, OBJECT_TRACE, FLOAT32,
            ANY)
    default:
      return query_signature(opcode);
  }
}

const signature* ray_signature(SpvOp opcode) {
  switch (opcode) {
    SIGNATURE_IN(TRACERS, SpvOpTraceRayKHR, check_trace, ANY, TRACE)
    SIGNATURE_IN(TRACERS | STAGE_CALLABLE, SpvOpExecuteCallableKHR, check_callable_data, ANY,
                 UINT32)
    SIGNATURE_IN(STAGE_INTERSECTION, SpvOpReportIntersectionKHR, NULL, ONE_BOOL, FLOAT32, UINT32)
    SIGNATURE_IN(STAGE_ANY_HIT, SpvOpIgnoreIntersectionKHR, NULL, ANY)
    SIGNATURE_IN(STAGE_ANY_HIT, SpvOpTerminateRayKHR, NULL, ANY)
    SIGNATURE_IN(STAGE_RAY_GENERATION, SpvOpReorderThreadWithHintNV, NULL, ANY, INT32, INT32)
    SIGNATURE_IN(STAGE_RAY_GENERATION, SpvOpReorderThreadWithHintEXT, NULL, ANY, INT32, INT32)
    SIGNATURE(SpvOpConvertUToAccelerationStructureKHR, check_structure_address, STRUCTURE)
    default:
      return hit_object_signature(opcode);
  }
}
